// trap: Two tasks wait for one throwing stream.

import Foundation

func scenario() async throws {
  #if FIXED
    let (stream, continuation) = AsyncStream<Int>.makeStream()
  #else
    let (stream, continuation) = AsyncThrowingStream<Int, any Error>.makeStream()
  #endif
  let readers = (1...2).map { _ in Task { for try await _ in stream {} } }
  continuation.finish()
  for reader in readers { try await reader.value }
}
