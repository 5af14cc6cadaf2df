import CheckKit
import Foundation

@testable import class Exercise07.CancellableOperation

enum LifeRule: CaseIterable { case holding, finishingOnce, starting, earlyCancel, cancelling }

/// One operation, from its making to its end.
final class LifeStory: Story<LifeRule>, @unchecked Sendable {
  private final class Work: CancellableOperation, @unchecked Sendable {
    var calls: Int = 0
    var quickFinishes: Int = 0

    override func main() {
      calls += 1
      for _ in 0..<quickFinishes { finish() }
    }
  }

  private let work = Work()
  private let next = Follower()
  private var dependency: Operation?
  private var isOnQueue: Bool = false
  private var isCancelled: Bool = false
  private var announcements: Int = 0
  private var hasRun: Bool = false
  private var isFinished: Bool = false

  override func begin() {
    work.observeFinish { self.announcements += 1 }
    work.quickFinishes = choose([0, 0], .starting, [1, 2, 3])
    dependency = choose([nil], .starting, [Operation()])
    if let dependency { work.addDependency(dependency) }
    let quick = work.quickFinishes > 0 ? " Its main() calls finish() at once." : ""
    tell("It made an operation\(dependency == nil ? "" : " with a dependency").\(quick)")
  }

  override var moves: [Move] {
    [
      move(if: !isOnQueue, "It put the operation on a queue.") { [self] in
        isOnQueue = true
        next.addDependency(work)
        serialQueue(work, next)
      },
      move(if: hasRun && !isFinished, "The work called finish().", finish),
      move(.finishingOnce, if: hasRun && isFinished, "The work called finish() again.", finish),
      move(.starting, if: dependency != nil, "The dependency finished.") {
        self.dependency.take()?.start()
      },
      move(.earlyCancel, if: !hasRun, "It cancelled the operation.", cancel),
      move(.cancelling, if: hasRun, "It cancelled the operation.", cancel),
    ]
  }

  private func move(
    _ rule: LifeRule? = nil, if isPossible: Bool, _ sentence: String, _ body: @escaping () -> Void
  ) -> Move {
    Move(rule, if: isPossible) {
      self.tell(sentence)
      body()
    }
  }

  private func finish() {
    isFinished = true
    work.finish()
  }

  private func cancel() {
    isCancelled = true
    work.cancel()
  }

  override func compare() throws {
    if isOnQueue, !hasRun, !isFinished, isCancelled || dependency == nil {
      (hasRun, isFinished) = (!isCancelled, isCancelled || work.quickFinishes > 0)
    }
    try expect(work.calls, equals: hasRun ? 1 : 0, "Then the number of calls of main()")
    try under(.finishingOnce) {
      try expect(announcements <= 1, "It had announced its finish \(announcements) times.")
    }
    try expect(work.isFinished, equals: isFinished, "Then isFinished")
    try expect(work.isExecuting, equals: hasRun && !isFinished, "Then isExecuting")
    try expect(
      work.isCancelled || !isCancelled || isFinished,
      "Then isCancelled should be true, but was false.")
    try expect(next.hasRun, equals: isFinished, "Whether the queue had moved on")
  }
}
