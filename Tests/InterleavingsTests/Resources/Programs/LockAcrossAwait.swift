// trap: A task unlocks on another thread than the one that locked.

import Foundation

private final class Guarded: Sendable {
  private let lock = NSLock()

  func enter() { lock.lock() }
  func leave() { lock.unlock() }
}

func scenario() async {
  let guarded = Guarded()
  guarded.enter()
  #if FIXED
    guarded.leave()
    await Task.yield()
  #else
    await Task.yield()
    guarded.leave()
  #endif
}
