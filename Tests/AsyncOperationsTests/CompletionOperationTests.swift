import AsyncOperations
import CheckKit
import TestSupport
import XCTest

final class CompletionOperationTests: XCTestCase {
  func testItRunsOnTheChosenQueueAndFinishesAtTheFirstDone() {
    withoutHanging {
      let (work, next) = (HeldService<Bool, Void>("the closure"), Follower())
      serialQueue(
        CompletionOperation(on: .main) { done in work.call(Thread.isMainThread) { done() } }, next)
      try work.awaitCalls()
      XCTAssertFalse(next.hasRun)
      work.reply(())
      work.reply(())
      try eventually("It never finished.") { next.hasRun }
      XCTAssertEqual(work.requests, [true])
    }
  }

  func testTheClosureIsReleasedWhileItsWorkGoesOn() {
    let isFreed = Locked(false)
    let operation = CompletionOperation { [captured = Captured(isFreed)] _ in
      withExtendedLifetime(captured) {}
    }
    operation.start()
    XCTAssertTrue(operation.isExecuting && isFreed.value)
  }

  func testACancelSkipsAndReleasesTheClosureBeforeOrAfterStart() {
    withoutHanging {
      for startsFirst in [false, true] {
        let (queue, isFreed) = (DispatchQueue(label: "held"), Locked(false))
        let operation = CompletionOperation(on: queue) { [captured = Captured(isFreed)] _ in
          XCTFail("The closure ran, with \(captured).")
        }
        queue.suspend()
        if startsFirst { operation.start() }
        operation.cancel()
        operation.start()
        queue.resume()
        try eventually("It was kept.") { operation.isFinished && isFreed.value }
      }
    }
  }
}
