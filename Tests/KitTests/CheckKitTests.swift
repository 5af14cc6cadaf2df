import Basics
import TestSupport
import XCTest

@testable import CheckKit

final class CheckKitTests: XCTestCase {
  func testAFailureCarriesItsWords() {
    let verdict = CheckRun.perform { try expect(Int?.none, equals: 5, "After the reply, result") }
    XCTAssertEqual(verdict.status, .failed)
    XCTAssertEqual(verdict.message, "After the reply, result should be 5, but was nil.")
  }

  func testACallThatNeverReturnsEndsWithItsComplaint() {
    let verdict = CheckRun.perform { returning("It stuck.") { Gate().wait() } }
    XCTAssertEqual(verdict.status, .timedOut)
    XCTAssertTrue(verdict.message.hasPrefix("It stuck."), verdict.message)
  }

  func testSettleWaitsForWorkThatHopsBetweenThreads() {
    withoutHanging {
      for _ in 0..<50 {
        let hops = Locked(0)
        @Sendable func hop() {
          hops.update { $0 += 1 }
          guard hops.value < 60 else { return }
          [DispatchQueue.main, .global(), DispatchQueue(label: "own")][hops.value % 3].async {
            hop()
          }
        }
        hop()
        try settle()
        XCTAssertEqual(hops.value, 60)
      }
    }
  }
}
