import AsyncOperations
import CheckKit
import TestSupport
import XCTest

final class RetryAndTimeoutTests: XCTestCase {
  private enum Oops: Error {
    case passing, lasting
  }

  private struct Retry {
    let clock = ManualClock()
    let attempts = Locked<[HeldOperation<Int>]>([])
    let operation: RetryOperation<Int>

    init() throws {
      operation = RetryOperation(
        delays: .backoff(retries: 2), clock: clock, when: { $0 as? Oops == .passing },
        attempt: { [attempts] in HeldOperation { attempt in attempts.update { $0.append(attempt) } }
        })
      serialQueue(operation)
      try settle()
    }

    func pass(seconds: Int) throws {
      clock.advance(by: .seconds(seconds))
      try settle()
    }
  }

  func testBackoffDoublesUpToItsLimit() {
    let delays = [Duration].backoff(retries: 200, first: .seconds(3), limit: .seconds(20))
    XCTAssertEqual(Array(delays.prefix(5)), [3, 6, 12, 20, 20].map { .seconds($0) })
    XCTAssertEqual(delays.count, 200)
    XCTAssertEqual([Duration].backoff(retries: -1), [])
  }

  func testRetryPausesBetweenAttemptsAndEndsAsTheLastOneDid() {
    withoutHanging {
      for last in [Outcome<Int>.success(5), .failure(Oops.passing)] {
        let retry = try Retry()
        for (index, seconds) in [1, 2].enumerated() {
          try retry.attempts.value[index].end(with: .failure(Oops.passing))
          XCTAssertEqual(retry.clock.sleeps, [.seconds(seconds)])
          XCTAssertEqual(retry.attempts.value.count, index + 1)
          try retry.pass(seconds: seconds)
        }
        try retry.attempts.value[2].end(with: last)
        XCTAssertEqual(summary(retry.operation.outcome), summary(last))
      }
    }
  }

  func testRetryDoesNotRepeatALastingErrorOrACancelledAttempt() {
    withoutHanging {
      for ending in [Outcome<Int>.failure(Oops.lasting), .cancelled] {
        let retry = try Retry()
        try retry.attempts.value[0].end(with: ending)
        XCTAssertEqual(summary(retry.operation.outcome), summary(ending))
      }
    }
  }

  func testCancellingARetryStopsTheAttemptOrThePause() {
    withoutHanging {
      let (working, pausing) = (try Retry(), try Retry())
      try pausing.attempts.value[0].end(with: .failure(Oops.passing))
      working.operation.cancel()
      pausing.operation.cancel()
      XCTAssertTrue(working.attempts.value[0].isCancelled)
      try working.attempts.value[0].end(with: .failure(Oops.passing))
      for retry in [working, pausing] {
        XCTAssertEqual(summary(retry.operation.outcome), "cancelled")
        XCTAssertEqual(retry.attempts.value.count, 1)
        XCTAssertEqual(retry.clock.sleeps, [])
      }
    }
  }

  func testATimeoutCountsFromItsStartAndStopsItsTimer() {
    withoutHanging {
      let (clock, work) = (ManualClock(), HeldOperation<Int>())
      let timeout = TimeoutOperation(work, limit: .seconds(5), clock: clock)
      clock.advance(by: .seconds(60))
      serialQueue(timeout)
      try settle()
      XCTAssertEqual(clock.sleeps, [.seconds(5)])
      try work.end(with: .success(1))
      XCTAssertEqual(timeout.outcome?.value, 1)
      XCTAssertEqual(clock.sleeps, [])
    }
  }

  func testATimeoutCancelsLateWorkAndWaitsForItToStop() {
    withoutHanging {
      let (clock, work) = (ManualClock(), HeldOperation<Int>())
      let timeout = TimeoutOperation(work, limit: .seconds(5), clock: clock)
      serialQueue(timeout)
      try settle()
      clock.advance(by: .seconds(5))
      try settle()
      XCTAssertEqual([work.isCancelled, timeout.isFinished], [true, false])
      try work.end(with: .success(1))
      XCTAssertThrowsError(try timeout.outcome?.get()) {
        XCTAssertEqual(($0 as? TimeoutError)?.limit, .seconds(5))
      }
    }
  }

  func testWorkThatHasItsOutcomeWinsAPhotoFinish() {
    withoutHanging {
      let (clock, work, gate) = (ManualClock(), HeldOperation<Int>(), Gate())
      // Added first, so it holds back the timeout's own handler.
      work.onFinish { gate.wait() }
      let timeout = TimeoutOperation(work, limit: .seconds(5), clock: clock)
      serialQueue(timeout)
      try settle()
      inBackground { work.finish(with: .success(1)) }
      try settle()
      clock.advance(by: .seconds(5))
      try settle()
      gate.open()
      try eventually("It never finished.") { timeout.isFinished }
      XCTAssertEqual(timeout.outcome?.value, 1)
    }
  }

  func testACancelIsNotATimeoutWheneverItComes() {
    withoutHanging {
      for startsFirst in [false, true] {
        let work = TaskOperation { try await ManualClock().sleep(for: .seconds(1)) }
        let timeout = TimeoutOperation(work, limit: .seconds(5), clock: ManualClock())
        let queue = serialQueue(timeout, suspended: !startsFirst)
        try settle()
        timeout.cancel()
        queue.isSuspended = false
        try eventually("It never finished.") { timeout.isFinished && work.isFinished }
        XCTAssertEqual(summary(timeout.outcome), "cancelled")
      }
    }
  }

  func testEachAttemptCanHaveItsOwnLimitOnTheRealClock() async {
    let attempts = Locked(0)
    let retry = RetryOperation(delays: [.milliseconds(1)]) {
      attempts.update { $0 += 1 }
      let endless = TaskOperation { try await ManualClock().sleep(for: .seconds(1)) }
      return TimeoutOperation(endless, limit: .milliseconds(1))
    }
    _ = try? await OperationQueue().run(retry)
    XCTAssertThrowsError(try retry.outcome?.get()) { XCTAssertTrue($0 is TimeoutError) }
    XCTAssertEqual(attempts.value, 2)
  }
}
