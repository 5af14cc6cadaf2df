// failed-assertion: An update is lost, and #expect says so.

import Foundation
import Synchronization
import Testing

func scenario() {
  let total = Mutex(0)
  DispatchQueue.concurrentPerform(iterations: 2) { _ in
    #if FIXED
      total.withLock { $0 += 1 }
    #else
      let old = total.withLock { $0 }
      total.withLock { $0 = old + 1 }
    #endif
  }
  #expect(total.withLock { $0 } == 2)
}
