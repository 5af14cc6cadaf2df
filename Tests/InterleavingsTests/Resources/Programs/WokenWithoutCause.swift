// trap: One waiter trusts that a wait ends only after a signal.

import Foundation

private final class Box: @unchecked Sendable {
  let condition = NSCondition()
  var value: Int?
}

func scenario() {
  let box = Box()
  Thread.detachNewThread {
    box.condition.withLock {
      box.value = 1
      box.condition.signal()
    }
  }
  box.condition.withLock {
    #if FIXED
      while box.value == nil { box.condition.wait() }
    #else
      if box.value == nil { box.condition.wait() }
    #endif
    precondition(box.value == 1)
  }
}
