import Foundation

/// Keeps the refresh's task. Each caller waits for it through a stream, which a cancel ends.
actor TokenStore {
  private let refresh: @Sendable () async throws -> String
  private var current: String?
  private var running: Task<String, any Error>?

  init(refresh: @escaping @Sendable () async throws -> String) {
    self.refresh = refresh
  }

  func token() async throws -> String {
    if let current { return current }
    let task =
      running
      ?? Task {
        defer { running = nil }
        let token = try await refresh()
        current = token
        return token
      }
    running = task
    let (results, sink) = AsyncStream<Result<String, any Error>>.makeStream()
    Task { _ = sink.yield(await task.result) }
    for await result in results { return try result.get() }
    throw CancellationError()
  }

  func reject(_ token: String) {
    if current == token { current = nil }
  }
}
