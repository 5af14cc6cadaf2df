import CheckKit
import Foundation

@testable import class Exercise07.CancellableOperation

enum LifeRule: CaseIterable { case holding, finishingOnce, starting, earlyCancel, cancelling }

/// One operation, from its making to its end.
final class LifeStory: Story<LifeRule>, @unchecked Sendable {
  private final class Work: CancellableOperation, @unchecked Sendable {
    var calls: Int = 0
    var quickFinishes: Int = 0
    var handsOver: Bool = false
    var cancelsItself: Bool = false
    var wasExecuting: Bool = true

    override func main() {
      calls += 1
      wasExecuting = isExecuting
      if cancelsItself { cancel() }
      for _ in 0..<quickFinishes {
        if handsOver { onAnotherThread { self.finish() } } else { finish() }
      }
    }
  }

  private let work = Work()
  private let next = Follower()
  private lazy var observer = StateObserver(work)
  private var dependency: Operation?
  private var isOnQueue: Bool = false
  private var isCancelled: Bool = false
  private var whileNotifying: (() -> Void)?
  private var hasRun: Bool = false
  private var isFinished: Bool = false

  override class var ruleAgainstWaiting: LifeRule? { .holding }

  override func begin() {
    work.quickFinishes = choose([0, 0], .starting, [1, 2, 3])
    dependency = choose([nil], .starting, [Operation()])
    if let dependency { work.addDependency(dependency) }
    let quick = work.quickFinishes > 0 ? " Its main() calls finish() at once." : ""
    tell("It made an operation\(dependency == nil ? "" : " with a dependency").\(quick)")
    work.handsOver = work.quickFinishes > 0 && choose([false, true])
    if work.handsOver { tell("It leaves that call to another thread, and waits for it.") }
    work.cancelsItself = choose([false, false], .cancelling, [true])
    if work.cancelsItself { tell("It will be cancelled just as main() begins.") }
    let waits = choose([false, true])
    if waits {
      tell("In each notification, an observer waits for another thread to read the state.")
    }
    observer.onNotification = { [self] in
      if waits { observer.waitForReader() }
      whileNotifying.take()?()
    }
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
      move(
        .finishingOnce, if: hasRun && !isFinished,
        "The work called finish(), and again from inside the first notification."
      ) {
        self.whileNotifying = self.finish
        self.finish()
      },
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
      try expect(observer.finishes <= 1, "It had announced its finish \(observer.finishes) times.")
    }
    try under(.starting) { try expect(work.wasExecuting, equals: true, "In main(), isExecuting") }
    try expect(work.isFinished, equals: isFinished, "Then isFinished")
    try expect(work.isExecuting, equals: hasRun && !isFinished, "Then isExecuting")
    try expect(
      work.isCancelled || !isCancelled || isFinished,
      "Then isCancelled should be true, but was false.")
    try expect(next.hasRun, equals: isFinished, "Whether the queue had moved on")
    try observer.expectNotifications()
  }
}
