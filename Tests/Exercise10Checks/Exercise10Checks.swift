import AsyncOperations
import CheckKit
import Foundation

@testable import struct Exercise10.GaveUp
@testable import class Exercise10.PoliteRetry
@testable import enum Exercise10.ServiceError
@testable import class Exercise10.StallGuard
@testable import struct Exercise10.Stalled

final class Exercise10Checks: ExerciseChecks {
  func testBackoff() throws {
    try check("The pauses double, up to eight seconds", points: 2, read: "Time is a parameter") {
      let retry = try Family.retry(attempts: 9)
      for seconds in [1, 2, 4, 8, 8] { try retry.expectPause(of: seconds, after: .unreachable) }
      try retry.child.end(with: .success("pong"))
      try retry.expectEnding("success(pong)", after: "the sixth attempt succeeded")
    }
  }

  func testBusy() throws {
    try check(
      "A busy server names its own pause", points: 1, read: "A new operation for each attempt"
    ) {
      let retry = try Family.retry(attempts: 9)
      try retry.expectPause(of: 1, after: .unreachable)
      try retry.expectPause(of: 30, after: .busy(retryAfter: .seconds(30)))
      try retry.expectPause(of: 2, after: .unreachable)
      try retry.expectPause(of: 1, after: .busy(retryAfter: .seconds(1)))
    }
  }

  func testStops() throws {
    try check("It knows when to stop", points: 1, read: "A new operation for each attempt") {
      let retry = try Family.retry(attempts: 2)
      let busy = ServiceError.busy(retryAfter: .seconds(3))
      try retry.expectPause(of: 3, after: busy)
      try retry.child.end(with: .failure(ServiceError.unreachable))
      try retry.expectEnding(
        "GaveUp(\(describe([busy, .unreachable])))", after: "both of 2 attempts failed")
      for ending in [
        Outcome<String>.failure(ServiceError.refused), .failure(Garbled()), .cancelled,
      ] {
        for attempts in [3, 1] {
          let retry = try Family.retry(attempts: attempts)
          try retry.child.end(with: ending)
          try retry.expectEnding(
            summary(ending), after: "attempt 1 of \(attempts) ended with \(summary(ending))")
        }
      }
    }
  }

  func testCancelsRetry() throws {
    try check(
      "Cancelling stops the attempt or the pause", points: 1,
      read: "What every parent owes its children"
    ) {
      try Family.retry(attempts: 3).expectCancelToGoDown()
      let retry = try Family.retry(attempts: 3)
      try retry.child.end(with: .failure(ServiceError.unreachable))
      retry.parent.cancel()
      try settle()
      try retry.expectEnding("cancelled", after: "a cancel during a pause")
      try expect(retry.begun.value.count, equals: 1, "After that, the number of attempts begun")
    }
  }

  func testSilence() throws {
    try check("Silence cancels the work", points: 2, read: "A fair race") {
      let guarded = try Family.stallGuard()
      try guarded.expectStall(after: "its start, which came after a minute on the queue")
      try expect(
        !guarded.parent.isFinished,
        "The work was cancelled but had not stopped. The guard should have waited, but it finished."
      )
      try guarded.reportProgress()
      try guarded.child.end(with: .cancelled)
      try guarded.expectEnding("Stalled", after: "the silent work made late progress, and stopped")
    }
  }

  func testProgress() throws {
    try check("Progress starts the time again", points: 1, read: "A fair race") {
      let guarded = try Family.stallGuard()
      for _ in 1...3 {
        try guarded.pass(.seconds(7))
        try guarded.reportProgress()
        try expect(
          !guarded.child.isCancelled,
          "With a limit of 10 seconds, the work made progress every 7, but it was cancelled.")
      }
      try guarded.expectStall(after: "the last progress")
    }
  }

  func testInTime() throws {
    try check("Work that ends in time keeps its outcome", points: 1, read: "A fair race") {
      for ending in [Outcome<String>.success("film"), .failure(Garbled())] {
        let guarded = try Family.stallGuard()
        try guarded.child.end(with: ending)
        try guarded.expectEnding(summary(ending), after: "the work ended in time")
        try guarded.reportProgress()
        try guarded.expectEnding(summary(ending), after: "a progress() that came after the end")
      }
      // The gate's handler is the first, so the guard hears of the finish only after the timer.
      let gate = Gate()
      let close = try Family.stallGuard { $0.onFinish { gate.wait() } }
      inBackground { close.child.finish(with: .success("film")) }
      try settle()
      try close.pass(.seconds(10))
      gate.open()
      try settle()
      try close.expectEnding("success(film)", after: "the work succeeded just before time ran out")
    }
  }

  func testCancelsGuard() throws {
    try check("A cancel is not a stall", points: 1, read: "What every parent owes its children") {
      try Family.stallGuard().expectCancelToGoDown()
      let guarded = try Family.stallGuard()
      guarded.child.cancel()
      try guarded.child.end(with: .cancelled)
      try guarded.expectEnding("cancelled", after: "somebody else cancelled the work")
    }
  }
}

private struct Garbled: Error {}

/// A running parent, its clock, and the children that it has started.
private struct Family {
  let parent: ResultOperation<String>
  let clock: ManualClock
  let begun: Locked<[HeldOperation<String>]>
  private let progress: Locked<@Sendable () -> Void>

  /// The latest to have begun.
  var child: HeldOperation<String> { begun.value[begun.value.count - 1] }

  static func retry(attempts: Int) throws -> Family {
    try Family { clock, makeChild in
      PoliteRetry(attempts: attempts, clock: clock) { makeChild {} }
    }
  }

  static func stallGuard(
    prepare: @escaping @Sendable (HeldOperation<String>) -> Void = { _ in }
  ) throws -> Family {
    try Family { clock, makeChild in
      StallGuard(limit: .seconds(10), clock: clock) { progress in
        let work = makeChild(progress)
        prepare(work)
        return work
      }
    }
  }

  private typealias MakeChild = @Sendable (@escaping @Sendable () -> Void) -> HeldOperation<String>

  private init(makeParent: (ManualClock, @escaping MakeChild) -> ResultOperation<String>) throws {
    (clock, begun, progress) = (ManualClock(), Locked([]), Locked({}))
    parent = makeParent(clock) { [begun, progress] report in
      progress.value = report
      return HeldOperation { child in begun.update { $0.append(child) } }
    }
    try settle()
    try pass(.seconds(60))
    try expect(begun.value.isEmpty, "Only created the operation, but its work began.")
    serialQueue(parent)
    try settle()
    try expect(begun.value.count, equals: 1, "On a queue of width 1, the number of children begun")
    try expect(!parent.isFinished, "It finished while its child still ran.")
  }

  func pass(_ time: Duration) throws {
    clock.advance(by: time)
    try settle()
  }

  func reportProgress() throws {
    returning("Called progress(), and it never returned.", progress.value)
    try settle()
  }

  func expectPause(of seconds: Int, after error: ServiceError) throws {
    let number = begun.value.count
    let story =
      "Attempt \(number) failed with \(error). The next should have begun after \(seconds) s"
    try child.end(with: .failure(error))
    try pass(.seconds(seconds) - .milliseconds(1))
    try expect(begun.value.count == number, "\(story), but it had begun a millisecond before that.")
    try pass(.milliseconds(1))
    try expect(begun.value.count > number, "\(story) on the given clock, but it didn't.")
  }

  func expectStall(after event: String) throws {
    let story = "The work should have been cancelled 10 s after \(event)"
    try pass(.milliseconds(9_999))
    try expect(!child.isCancelled, "\(story), but that happened sooner.")
    try pass(.milliseconds(1))
    try expect(child.isCancelled, "\(story), but it was not.")
  }

  func expectCancelToGoDown() throws {
    parent.cancel()
    try settle()
    try expect(
      child.isCancelled, "Cancelled it. Its child should have been cancelled, but was not.")
    try expect(
      !parent.isFinished,
      "Cancelled it, and its child had not yet stopped. It should have waited, but it finished.")
    try child.end(with: .cancelled)
    try expectEnding("cancelled", after: "a cancel, once the child had stopped")
  }

  func expectEnding(_ expected: String, after event: String) throws {
    let seen =
      switch parent.outcome {
      case .failure(is Stalled): "Stalled"
      case .failure(let error as GaveUp): "GaveUp(\(describe(error.errors)))"
      case let outcome: summary(outcome)
      }
    try expect(seen, equals: expected, "After \(event), its outcome")
    try expect(
      clock.sleeps.isEmpty,
      "After \(event), nothing should have been asleep on the clock, but a timer still was.")
  }
}
