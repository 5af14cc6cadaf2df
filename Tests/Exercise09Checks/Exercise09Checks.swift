import AsyncOperations
import CheckKit
import Foundation

@testable import struct Exercise09.NoAnswer
@testable import class Exercise09.PagingOperation
@testable import func Exercise09.firstAnswer

final class Exercise09Checks: ExerciseChecks {
  func testPages() throws {
    try check(
      "It collects the pages, and its queue waits", points: 2, read: "A task inside an operation"
    ) {
      let search = Search()
      try settle()
      try expect(search.pages.requests, equals: [], "Before it was started, the pages asked for")
      let probe = FinishProbe(search.operation) { search.operation.items }
      let hasReturned = inBackground { search.operation.start() }
      try search.pages.awaitCalls()
      try expect(
        hasReturned.value, "Held back page 1. start() should have returned, but it kept its thread."
      )
      for (index, page) in [["ant", "bee"], ["cat"], []].enumerated() {
        try expect(
          search.pages.requests, equals: Array(1...index + 1),
          "With \(index) of the pages answered, the pages asked for")
        try expect(
          !search.operation.isFinished,
          "Held back page \(index + 1). The operation should have waited, but it finished.")
        try search.answer(.success(page))
      }
      try expect(
        probe.value(else: "Gave an empty page, but the operation never finished."),
        equals: ["ant", "bee", "cat"], "At the moment of finishing, items")
      try expect(search.operation.error == nil, "No page threw, but error was set.")
    }
  }

  func testError() throws {
    try check("An error ends the paging", points: 1, read: "A task inside an operation") {
      let search = try Search().start()
      let probe = FinishProbe(search.operation) { search.operation.error is Offline }
      try search.answer(.success(["ant"]))
      try search.answer(.failure(Offline()))
      try expect(
        probe.value(else: "Page 2 threw. The operation should have finished, but it never did."),
        "Page 2 threw. At the moment of finishing, error should have held what it threw.")
      try expect(search.operation.items, equals: ["ant"], "After page 2 threw, items")

      let other = try Search().start()
      try other.answer(.failure(CancellationError()))
      try expect(
        other.operation.error is CancellationError,
        "Page 1 threw CancellationError, though nobody had cancelled the operation. error should have held it."
      )
    }
  }

  func testCancelCrosses() throws {
    try check(
      "A cancel reaches the task, however early", points: 1, read: "Cancellation has to cross"
    ) {
      for isEarly in [false, true] {
        let clock = ManualClock()
        let operation = PagingOperation { _ in
          // Like URLSession, it answers a cancel with an error of its own.
          do { try await clock.sleep(for: .seconds(1)) } catch { throw Offline() }
          return []
        }
        if isEarly {
          // What a cancel looks like to `main()` if it comes just after the test in `start()`.
          operation.cancel()
          operation.main()
        } else {
          serialQueue(operation)
          try eventually("Started it, but it never called fetchPage.") { !clock.sleeps.isEmpty }
          try settle()
          operation.cancel()
        }
        try settle()
        let done = "Cancelled it \(isEarly ? "just as main() began" : "during page 1")"
        try expect(
          clock.sleeps.isEmpty,
          "\(done). The task in fetchPage should have been cancelled, but it was left waiting.")
        try expect(
          isEarly || operation.isFinished, "\(done). Its task ended, but it didn't finish.")
        try expect(
          operation.error == nil,
          "\(done), and fetchPage threw in response. error should have stayed nil, but that was stored."
        )
      }
    }
  }

  func testStopsBetweenPages() throws {
    try check("It stops between pages", points: 1, read: "Cancellation has to cross") {
      let search = try Search().start()
      search.operation.cancel()
      try settle()
      try expect(
        !search.operation.isFinished,
        "Cancelled it, and fetchPage went on. It should have kept its place, but it finished.")
      try search.answer(.success(["ant"]))
      try expect(search.pages.requests, equals: [1], "Cancelled during page 1, the pages asked for")
      try expect(search.operation.isFinished, "Page 1 came after a cancel, but it didn't finish.")
      try expect(search.operation.items, equals: ["ant"], "When page 1 came after a cancel, items")
    }
  }

  func testFirstSuccess() throws {
    try check("The first success wins, and only once", points: 2, read: "Exactly once") {
      let race = try Race(mirrors: 4)
      try race.mirrors[0].end(with: .failure(Offline()))
      try race.expectEnding("nothing yet", after: "one of four mirrors failed")
      try race.mirrors[2].end(with: .success("third"))
      try race.expectEnding("success(third)", after: "the third succeeded, with two still running")
      try expect(
        race.mirrors[1].isCancelled && race.mirrors[3].isCancelled,
        "One mirror won. The two that still ran should have been cancelled, but were not.")
      for loser in [1, 3] { try race.mirrors[loser].end(with: .success("late")) }

      // Both have a value before either has told anybody, so neither can be cancelled in time.
      let gate = Gate()
      let tie = try Race(mirrors: 2) { $0.onFinish { gate.wait() } }
      for mirror in tie.mirrors { inBackground { mirror.finish(with: .success("same")) } }
      try settle()
      gate.open()
      try settle()
      try tie.expectEnding("success(same)", after: "two mirrors succeeded together")
    }
  }

  func testNoAnswer() throws {
    try check("It throws when no mirror answers", points: 1, read: "Exactly once") {
      let race = try Race(mirrors: 2)
      race.mirrors[1].cancel()
      try race.mirrors[1].end(with: .cancelled)
      try race.expectEnding("nothing yet", after: "somebody cancelled one of two mirrors")
      try race.mirrors[0].end(with: .failure(Offline()))
      try race.expectEnding("NoAnswer", after: "one mirror was cancelled and the other failed")
      try Race(mirrors: 0).expectEnding("NoAnswer", after: "a call with no mirrors")
    }
  }

  func testTaskCancelled() throws {
    try check("Cancelling the task cancels the mirrors", points: 2, read: "Awaiting an operation") {
      let race = try Race(mirrors: 2)
      try race.caller.cancel()
      try expect(
        race.mirrors.allSatisfy(\.isCancelled),
        "Cancelled the calling task. Both mirrors should have been cancelled, but were not.")
      for mirror in race.mirrors { try mirror.end(with: .cancelled) }
      try race.expectEnding("cancelled", after: "the task was cancelled and the mirrors stopped")

      let early = try Race(mirrors: 2, cancelled: true)
      try expect(
        !early.queue.wasGivenLiveWork.value && !early.mirrors.contains(where: \.hasBegun),
        """
        Called it from a task that was already cancelled. No work should have been able to begin, \
        but a mirror went on the queue before it was cancelled.
        """)
      try early.expectEnding("cancelled", after: "a call from a task that was already cancelled")
    }
  }
}

private struct Offline: Error {}

/// An operation whose `fetchPage` ignores cancellation, and returns only when the check says so.
private struct Search {
  let pages = HeldService<Int, Result<[String], any Error>>("fetchPage")
  let operation: PagingOperation
  private let answered = Locked(0)

  init() {
    operation = PagingOperation { [pages] number in
      try await withCheckedThrowingContinuation { continuation in
        pages.call(number) { continuation.resume(with: $0) }
      }
    }
  }

  func start() throws -> Search {
    serialQueue(operation)
    try pages.awaitCalls()
    return self
  }

  /// Answers the next call.
  func answer(_ page: Result<[String], any Error>) throws {
    let number = answered.update { answered in
      answered += 1
      return answered
    }
    try expect(pages.requests.count >= number, "It should have asked for page \(number) by now.")
    pages.reply(page, to: number - 1)
    try settle()
  }
}

/// Whether a mirror that is cancelled just after it was added gets to begin is a matter of luck.
/// So the check looks at the moment of adding.
private final class WatchedQueue: OperationQueue, @unchecked Sendable {
  let wasGivenLiveWork = Locked(false)

  override func addOperation(_ operation: Operation) {
    addOperations([operation], waitUntilFinished: false)
  }

  override func addOperations(_ operations: [Operation], waitUntilFinished wait: Bool) {
    let isLive = operations.contains {
      $0 is HeldOperation<String> && $0.isReady && !$0.isCancelled
    }
    if isLive && !isSuspended { wasGivenLiveWork.value = true }
    super.addOperations(operations, waitUntilFinished: wait)
  }
}

/// A task that has called `firstAnswer`, and its mirrors.
private struct Race {
  let mirrors: [HeldOperation<String>]
  let queue = WatchedQueue()
  let caller: Awaited<String>

  init(
    mirrors count: Int, cancelled: Bool = false, prepare: (HeldOperation<String>) -> Void = { _ in }
  ) throws {
    mirrors = (0..<count).map { _ in HeldOperation() }
    for mirror in mirrors { prepare(mirror) }
    caller = Awaited(cancelled: cancelled) { [mirrors, queue] in
      try await firstAnswer(from: mirrors, on: queue)
    }
    try settle()
    try expect(
      cancelled || mirrors.allSatisfy(\.hasBegun),
      "Called firstAnswer. All \(count) mirrors should have been running, but were not.")
  }

  func expectEnding(_ expected: String, after event: String) throws {
    var seen = summary(caller.outcome)
    if case .failure(is NoAnswer) = caller.outcome { seen = "NoAnswer" }
    try expect(seen, equals: expected, "After \(event), what firstAnswer gave")
  }
}
