import CheckKit
import Foundation

@testable import class Exercise04.AsyncSumOperation

enum SumRule: CaseIterable { case asking, waiting, result, immediate, independence }

final class SumStory: Story<SumRule>, @unchecked Sendable {
  private let values: [Int] = [12, 34, 0, -1, .max, .min]
  private var numbers: [Int] = []
  private var sum: Int = 0
  private var isImmediate: Bool = false
  private var isStarted: Bool = false
  private var asked: [[Int]] = []
  private var callback: (@Sendable (Int) -> Void)?
  private let next = Follower()
  private lazy var operation = AsyncSumOperation(lhs: numbers[0], rhs: numbers[1]) {
    [self] lhs, rhs, callback in
    asked.append([lhs, rhs])
    if isImmediate { callback(sum) } else { self.callback = callback }
  }

  override class var ruleForSecondUse: SumRule? { .independence }

  override func begin() {
    numbers = [choose(values), choose(values)]
    sum = choose(values)
    tell("It made an operation for \(numbers[0]) and \(numbers[1]).")
    _ = operation
  }

  override var moves: [Move] {
    [
      Move(if: !isStarted, start), Move(.waiting, if: callback != nil, end),
      Move(.waiting, if: callback != nil, cancel),
    ]
  }

  private func start() {
    isImmediate = choose([false], .immediate, [true])
    tell("Its queue started it\(isImmediate ? ", and the adder replied \(sum) at once" : "").")
    isStarted = true
    serialQueue(operation, next)
  }

  private func cancel() {
    tell("It cancelled the operation.")
    operation.cancel()
  }

  override func end() {
    guard covers(.waiting), let callback = callback.take() else { return }
    tell("The adder replied \(sum).")
    inBackground { [sum] in callback(sum) }
  }

  override func compare() throws {
    try expect(asked, equals: isStarted ? [numbers] : [], "Then the list of calls of the adder")
    let hasReply = isStarted && callback == nil
    try under(.waiting) {
      try expect(next.hasRun, equals: hasReply, "Whether the queue had moved on")
    }
    try under(.result) { try expect(operation.result, equals: hasReply ? sum : nil, "Then result") }
  }
}
