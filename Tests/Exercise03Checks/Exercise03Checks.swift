import CheckKit
import Foundation

@testable import class Exercise03.GuardedOperation
@testable import class Exercise03.Scoreboard

final class Exercise03Checks: ExerciseChecks {
  func testNotifications() throws {
    try check(
      "It still notifies its queue, and never deadlocks", points: 1, read: "Notify outside the lock"
    ) {
      try base.holdsItsQueueUntilFinished()
      try schedules.expectNo(.notifiesUnderLock, .missingNotification)
    }
  }

  func testGuardedState() throws {
    try check("Any thread may read the state", points: 2, read: "One writer at a time") {
      try base.holdsItsQueueUntilFinished()
      try schedules.expectNo(.unguardedState)
    }
  }

  func testEarlyFinish() throws {
    try check(
      "It starts when it is ready, and is executing before main()", points: 1,
      read: "Executing comes first"
    ) {
      try base.isExecutingBeforeMain()
      try base.waitsForDependencies()
      try schedules.expectNo(.executingAfterMain)
    }
  }

  func testWriters() throws {
    try check("No update is lost", points: 2, read: "One writer at a time") {
      let (board, gate) = (Scoreboard { _ in }, Gate())
      try hold(board, at: gate) { scores in
        let points = scores["Ada", default: 0]
        gate.wait()
        scores["Ada"] = points + 1
      }
      let entered = Locked(false)
      inBackground {
        board.update {
          entered.value = true
          $0["Ada", default: 0] += 10
        }
      }
      try settle()
      let overlapped = entered.value
      gate.open()
      try eventually("A second update was never applied.") { entered.value }
      try settle()
      try expect(
        board.scores["Ada"] == 11,
        """
        Held one update (+1) between its read and its write while another thread made a second \
        (+10).\(overlapped ? " The second got in while the first was held." : "") The score should \
        have been 11, but was \(describe(board.scores["Ada"] as Any)).
        """)
    }
  }

  func testReaders() throws {
    try check("A reader never sees half an update", points: 2, read: "One writer at a time") {
      let (board, gate) = (Scoreboard { _ in }, Gate())
      try hold(board, at: gate) { scores in
        scores["Ada"] = -5
        gate.wait()
        scores["Bo"] = 5
      }
      let seen = Locked<[String: Int]?>(nil)
      inBackground { seen.value = board.scores }
      try settle()
      gate.open()
      try eventually("A read that began during an update never returned.") { seen.value != nil }
      try expect(
        seen.value == [:] || seen.value == ["Ada": -5, "Bo": 5],
        """
        Held an update halfway through moving 5 points from Ada to Bo, and read scores on another \
        thread. It should have seen all of the move or none, but saw \(describe(seen.value as Any)).
        """)
      try twoUpdates.expectNo(.unguardedState)
    }
  }

  func testObserver() throws {
    try check(
      "onChange hears of each update, and may call back", points: 2, read: "Notify outside the lock"
    ) {
      let (shared, heard) = (Locked<Scoreboard?>(nil), Locked<[Int]>([]))
      let board = Scoreboard { scores in
        let read = DispatchSemaphore(value: 0)
        inBackground {
          _ = shared.value?.scores
          read.signal()
        }
        read.wait()
        _ = shared.value?.scores
        heard.update { $0.append(scores["Ada"] ?? 0) }
        if scores["Ada"] == 1 { shared.value?.update { $0["Ada"] = 2 } }
      }
      shared.value = board
      inBackground { board.update { $0["Ada"] = 1 } }
      try eventually(
        """
        Made an update, with an onChange that reads scores, waits for another thread to read them, \
        and makes one more update. It should have got through twice, but was never called or got \
        stuck.
        """
      ) { heard.value.count >= 2 }
      try settle()
      try expect(heard.value, equals: [1, 2], "Ada's scores, as onChange heard them,")
      try twoUpdates.expectNo(.wrongResult)
    }
  }
}

/// Starts an update on another thread, and waits until it has reached the gate.
private func hold(
  _ board: Scoreboard, at gate: Gate, _ change: @escaping @Sendable (inout [String: Int]) -> Void
) throws {
  inBackground { board.update(change) }
  try eventually("Called update, but it never applied the change.") { gate.arrivals > 0 }
}

private let base = BaseClass<Job>(make: { Job($0) }, finish: { $0.state = .finished })

private let schedules = Exploration(
  baseClass: "GuardedOperation", finish: "state = .finished", read: "_ = state",
  exemptFrom: [.cancelFinishes, .cancelledNeverFinishes, .finishesTwice])

private let twoUpdates = Exploration(
  of: "Scoreboard.swift",
  driver: #"""
    Interleavings.Explorer.main([
      .init("Two threads each added 1 to a score, and then read the scores") { run in
        var heard: [Int] = []
        let board = Scoreboard { scores in
          run.note("onChange hears \(scores["Ada"] ?? 0)")
          heard.append(scores["Ada"] ?? 0)
        }
        run.watch(board)
        for name in ["first", "second"] {
          run.thread(name) {
            board.update { $0["Ada", default: 0] += 1 }
            _ = board.scores
          }
        }
        run.waitForAll()
        if heard.sorted() != [1, 2] {
          run.report(.wrongResult, "onChange should have heard 1 and 2, but heard \(heard).")
        }
      }
    ])
    """#)

private final class Job: GuardedOperation, @unchecked Sendable {
  private let checkedWork: @Sendable (Job) -> Void

  init(_ work: @escaping @Sendable (Job) -> Void) {
    checkedWork = work
    super.init()
  }

  override func main() { checkedWork(self) }
}
