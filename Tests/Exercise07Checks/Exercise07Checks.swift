import CheckKit
import Foundation

@testable import class Exercise07.CancellableOperation
@testable import class Exercise07.StopSignal

final class Exercise07Checks: ExerciseChecks {
  func testLifecycle() throws {
    try check("It holds its queue until finish()", points: 1, read: "Finishing once") {
      try base.holdsItsQueueUntilFinished()
      try expect(Job { _ in }.isAsynchronous, equals: true, "isAsynchronous")
      try schedules.expectNo(.missingNotification, .notifiesUnderLock, .callsSuperStart)
    }
  }

  func testFinishesOnce() throws {
    try check("Only one call of finish() counts", points: 1, read: "Finishing once") {
      let (operation, next) = try base.running()
      for _ in 1...2 { returning("Called finish() twice, and it hung.") { operation.finish() } }
      try eventually("Called finish() twice, but the queue never moved on.") { next.hasRun }
      try schedules.expectNo(.finishesTwice)
    }
  }

  func testReaders() throws {
    try check("Any thread may read the state, at any moment", points: 1, read: "Finishing once") {
      try base.holdsItsQueueUntilFinished()
      try schedules.expectNo(.unguardedState, .stateGap)
    }
  }

  func testStart() throws {
    try check(
      "It starts at the right time, and in the right state", points: 1,
      read: "Cancelled before it starts"
    ) {
      _ = try base.running()
      try base.isExecutingBeforeMain()
      try base.waitsForDependencies()
      try schedules.expectNo(.executingAfterMain, .ignoresDependencies)
    }
  }

  func testCancelledBeforeStart() throws {
    try check(
      "A cancelled operation leaves its queue", points: 2, read: "Cancelled before it starts"
    ) {
      _ = try base.running()
      let (hasWorked, next) = (Locked(false), Follower())
      let operation = Job { _ in hasWorked.value = true }
      // Cancelled off the queue, so that a `cancel()` which finishes can't crash the queue.
      operation.cancel()
      try settle()
      try expect(!operation.isFinished, finishedOutOfTurn)
      serialQueue(operation, next)
      let done = "Cancelled it, then let a queue run it."
      try eventually(
        "\(done) It should have finished when start() was called, but the queue keeps it for ever."
      ) { next.hasRun || hasWorked.value }
      try expect(
        !hasWorked.value, "\(done) Its work should have been skipped, but main() was called.")
      try expect(operation.isExecuting, equals: false, "After it had left the queue, isExecuting")
      try schedules.expectNo(.cancelledNeverFinishes, .worksAfterCancel)
    }
  }

  func testCancelOnlyAsks() throws {
    try check(
      "Cancelling never finishes it out of turn", points: 2, read: "Cancelled while it runs"
    ) {
      let (operation, next) = try base.running()
      operation.cancel()
      try settle()
      try expect(operation.isCancelled, equals: true, "After cancel(), isCancelled")
      try expect(
        !operation.isFinished && !next.hasRun,
        """
        Cancelled it while its work was running, on a queue of width 1. It should have kept its \
        place until the work called finish(), but it finished at once.
        """)
      operation.finish()
      try eventually("The cancelled work called finish(), but the queue never moved on.") {
        next.hasRun
      }

      let waiting = Job { _ in }
      waiting.cancel()
      try settle()
      try expect(!waiting.isFinished, finishedOutOfTurn)
      try schedules.expectNo(.cancelFinishes, .cancelNotForwarded)
    }
  }

  func testEitherOrder() throws {
    try check("A handler runs once, whichever comes first", points: 1, read: "Stopping the work") {
      let (signal, calls) = (StopSignal(), Locked([0, 0, 0]))
      func expectCalls(_ expected: [Int], after done: String) throws {
        try settle()
        for (index, name) in ["first", "second", "third"].enumerated() {
          try expect(
            calls.value[index], equals: expected[index],
            "After \(done), the number of calls of the \(name) handler")
        }
      }
      for index in 0..<2 { signal.onStop { calls.update { $0[index] += 1 } } }
      try expectCalls([0, 0, 0], after: "adding two handlers")
      signal.stop()
      try expectCalls([1, 1, 0], after: "adding two handlers and calling stop()")
      signal.onStop { calls.update { $0[2] += 1 } }
      try expectCalls([1, 1, 1], after: "adding a third handler when it had already stopped")
      signal.stop()
      try expectCalls([1, 1, 1], after: "a second stop()")
      try racingStop.expectNo(.wrongResult, .unguardedState)
    }
  }

  func testReentry() throws {
    try check(
      "A handler may use the signal, and is then let go", points: 1, read: "Stopping the work"
    ) {
      let (signal, calls, freed) = (StopSignal(), Locked(0), [Locked(false), Locked(false)])
      keepForEver(signal)
      signal.onStop { [captured = Captured(freed[0])] in
        guard
          calls.update({
            $0 += 1
            return $0
          }) == 1
        else { return }
        withExtendedLifetime(captured) { signal.stop() }
        let stopped = DispatchSemaphore(value: 0)
        inBackground {
          signal.stop()
          stopped.signal()
        }
        stopped.wait()
        signal.onStop { [captured = Captured(freed[1])] in
          withExtendedLifetime(captured) { calls.update { $0 += 1 } }
        }
      }
      let done = """
        Stopped a signal whose handler calls stop(), waits for another thread to call it, and adds a \
        second handler.
        """
      returning("\(done) stop() never returned.") { signal.stop() }
      try settle()
      try expect(
        calls.value == 2, "\(done) Each should have run once, but there were \(calls.value) calls.")
      try expect(
        freed.allSatisfy(\.value),
        "\(done) What they had captured should have been freed, but was kept.")
    }
  }
}

private let finishedOutOfTurn = """
  Cancelled it before any queue had started it. It should have waited for start(), but isFinished \
  became true, which can crash a queue.
  """

private let base = BaseClass<Job>(make: { Job($0) }, finish: { $0.finish() })

private let schedules = Exploration(baseClass: "CancellableOperation", finish: "finish()")

private let racingStop = Exploration(
  of: "StopSignal.swift",
  driver: #"""
    Interleavings.Explorer.main([
      .init("Added a handler while two threads called stop()", on: "adder") { run in
        var calls = 0
        let signal = StopSignal()
        run.watch(signal)
        for name in ["first", "second"] { run.thread(name) { signal.stop() } }
        signal.onStop {
          run.note("the handler runs")
          calls += 1
        }
        run.waitForAll()
        if calls != 1 { run.report(.wrongResult, "It should have run once, not \(calls) times.") }
      }
    ])
    """#)

private final class Job: CancellableOperation, @unchecked Sendable {
  private let checkedWork: @Sendable (Job) -> Void

  init(_ work: @escaping @Sendable (Job) -> Void) {
    checkedWork = work
    super.init()
  }

  override func main() { checkedWork(self) }
}
