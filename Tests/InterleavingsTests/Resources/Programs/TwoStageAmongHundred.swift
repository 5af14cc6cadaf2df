// trap: One reader among 99 writers sees the first stage without the second.

import Foundation
import Synchronization

private final class Pair: @unchecked Sendable {
  let first = Mutex(0)
  let second = Mutex(0)

  func write() {
    #if FIXED
      first.withLock { value in
        value = 1
        second.withLock { $0 = 2 }
      }
    #else
      first.withLock { $0 = 1 }
      let value = first.withLock { $0 }
      second.withLock { $0 = value + 1 }
    #endif
  }

  func read() {
    guard first.withLock({ $0 }) == 1 else { return }
    precondition(second.withLock { $0 } == 2)
  }
}

func scenario() {
  let pair = Pair()
  let group = DispatchGroup()
  for _ in 1...99 { DispatchQueue.global().async(group: group) { pair.write() } }
  DispatchQueue.global().async(group: group) { pair.read() }
  group.wait()
}
