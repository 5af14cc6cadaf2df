// failed-assertion: An update is lost, and XCTAssertEqual says so.

import Foundation
import Synchronization
import XCTest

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
  XCTAssertEqual(total.withLock { $0 }, 2)
}
