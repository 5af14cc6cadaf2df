import CheckKit
import Foundation

@testable import class Exercise02.ConfirmationOperation
@testable import class Exercise02.StatefulOperation

final class Exercise02Checks: ExerciseChecks {
  func testProperties() throws {
    try check("The properties follow the state", points: 1, read: "Starting") {
      let operation = Job { _ in }
      func expectProperties(executing: Bool, finished: Bool) throws {
        let when = "With state == .\(operation.state),"
        try expect(operation.isExecuting, equals: executing, "\(when) isExecuting")
        try expect(operation.isFinished, equals: finished, "\(when) isFinished")
      }
      try expect(operation.isReady, equals: true, "In a new operation, isReady")
      try expectProperties(executing: false, finished: false)
      operation.state = .executing
      try expectProperties(executing: true, finished: false)
      operation.state = .finished
      try expectProperties(executing: false, finished: true)
      try expect(operation.isAsynchronous, equals: true, "isAsynchronous")
    }
  }

  func testStart() throws {
    try check("start() marks it executing, then runs main()", points: 2, read: "Starting") {
      try base.isExecutingBeforeMain()
      _ = try base.running()
      try schedules.expectNo(.executingAfterMain, .callsSuperStart)
    }
  }

  func testNotifications() throws {
    try check("The queue moves on when the work ends", points: 1, read: "One state, three answers")
    {
      try base.holdsItsQueueUntilFinished()
    }
  }

  func testObservers() throws {
    try check(
      "Observers hear of each change, before and after", points: 1, read: "One state, three answers"
    ) {
      try base.holdsItsQueueUntilFinished()
      try schedules.expectNo(.missingNotification, .lateWillChange)
    }
  }

  func testDependencies() throws {
    try check("It waits for its dependencies", points: 1, read: "Ready is not yours alone") {
      try base.waitsForDependencies()
    }
  }

  func testConfirmation() throws {
    try check("A confirmation holds the queue until it is answered", points: 2, read: "Starting") {
      let (asked, next) = (Locked<[String]>([]), Follower())
      let operation = ConfirmationOperation(question: "Delete?") { question in
        asked.update { $0.append(question) }
      }
      let probe = FinishProbe(operation) { describe(operation.isConfirmed as Any) }
      serialQueue(operation, next)
      try eventually("Started a confirmation, but it never called ask.") { !asked.value.isEmpty }
      try settle()
      try expect(asked.value, equals: ["Delete?"], "The questions asked")
      try expect(!next.hasRun, "Left the question unanswered, but the next operation ran.")
      operation.answer(false)
      let seen = try probe.value(else: "Answered no, but the queue was never told of a finish.")
      try expect(
        seen == "false",
        """
        Answered no, and looked at the moment when the queue was told of the finish. isConfirmed \
        should have been false, but was \(seen).
        """)
    }
  }

  func testStrayAnswers() throws {
    try check("Only an answer to an open question counts", points: 2, read: "Starting") {
      let dialog = Locked<ConfirmationOperation?>(nil)
      let operation = ConfirmationOperation(question: "Delete?") { _ in dialog.value?.answer(true) }
      dialog.value = operation
      operation.answer(false)
      try expect(operation.isFinished, equals: false, "After an answer before start(), isFinished")
      try expect(operation.isConfirmed, equals: nil, "After an answer before start(), isConfirmed")
      serialQueue(operation)
      try eventually("Answered yes from inside ask, but it never finished.") {
        operation.isFinished
      }
      // Storing too late is another check's business.
      try settle()
      operation.answer(false)
      try expect(operation.isConfirmed, equals: true, "After yes and then no, isConfirmed")
    }
  }
}

private let base = BaseClass<Job>(make: { Job($0) }, finish: { $0.state = .finished })

private let schedules = Exploration(
  baseClass: "StatefulOperation", finish: "state = .finished",
  exemptFrom: [.cancelFinishes, .cancelledNeverFinishes, .finishesTwice])

private final class Job: StatefulOperation, @unchecked Sendable {
  private let checkedWork: @Sendable (Job) -> Void

  init(_ work: @escaping @Sendable (Job) -> Void) {
    checkedWork = work
    super.init()
  }

  override func main() { checkedWork(self) }
}
