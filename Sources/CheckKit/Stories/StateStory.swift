import Foundation

/// A base class whose `state` anybody may set. A subclass says how, with the states by name.
open class StateStory<Rule: CaseIterable & Equatable>: Story<Rule>, @unchecked Sendable {
  open var operation: Operation { Operation() }
  open var state: String {
    get { "" }
    set {}
  }
  public private(set) lazy var observer = StateObserver(operation)

  open override func begin() {
    tell("It made an operation, and observed it.")
    _ = observer
  }

  open override var moves: [Move] {
    ["executing", "finished", "ready"].map { name in
      Move {
        self.tell("It set state to .\(name).")
        self.state = name
      }
    }
  }

  open override func compare() throws {
    try expect(operation.isExecuting, equals: state == "executing", "Then isExecuting")
    try expect(operation.isFinished, equals: state == "finished", "Then isFinished")
    try expect(operation.isAsynchronous, equals: true, "Then isAsynchronous")
    try observer.expectNotifications()
  }
}
