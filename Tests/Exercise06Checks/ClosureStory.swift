import CheckKit
import Foundation

@testable import class Exercise06.ClosureOperation

enum ClosureRule: CaseIterable { case waiting, queue, releasing, lateCancel }

final class ClosureStory: Story<ClosureRule>, @unchecked Sendable {
  private let key = DispatchSpecificKey<Bool>()
  private var queue: DispatchQueue?
  private var isSuspended: Bool = false
  private var operation: ClosureOperation?
  private let next = Follower()
  private let isFreed = Locked(false)
  /// For each call of `work`, whether it was on the queue.
  private var calls: [Bool] = []
  private var done: (@Sendable () -> Void)?
  private var isDone: Bool = false
  private var isSkipped: Bool = false

  private var slowWork: Gate?
  private var cancelsItself: Bool = false

  override class var ruleAgainstWaiting: ClosureRule? { .waiting }

  override func begin() throws {
    let attributes: DispatchQueue.Attributes? = choose([nil], .queue, [[], [], .concurrent])
    queue = attributes.map { DispatchQueue(label: "work", attributes: $0) }
    queue?.setSpecific(key: key, value: true)
    isSuspended = queue != nil && choose([false, true, true])
    if isSuspended { queue?.suspend() }
    // A queue must not be freed while it is suspended.
    if let queue { keepForEver(queue) }
    if queue != nil, !isSuspended, choose([false, false, true]) { queue = .main }
    let quickCalls = choose([0, 0, 1, 2])
    let place =
      queue == nil
      ? "without a queue"
      : isSuspended
        ? "with a busy queue"
        : queue === DispatchQueue.main ? "with the main queue" : "with a queue"
    tell(
      "It started an operation \(place).\(quickCalls > 0 ? " Its work calls done at once, \(several(quickCalls, "time"))." : "")"
    )
    let handsOver = choose([false, false, false, true])
    if handsOver { tell("Its work waits for another thread, which calls done.") }
    cancelsItself = choose([false, false, false, true])
    if cancelsItself { tell("It will be cancelled just as the work begins.") }
    let operation = ClosureOperation(queue: queue) { [self, captured = Captured(isFreed)] done in
      withExtendedLifetime(captured) { calls.append(isOnQueue) }
      self.done = done
      if cancelsItself { self.operation?.cancel() }
      for _ in 0..<quickCalls { callDone() }
      if handsOver { onAnotherThread { self.callDone() } }
      slowWork?.wait()
    }
    self.operation = operation
    if choose([false, false, true]) {
      tell("An observer will call done again, when it hears of the finish.")
      operation.observeFinish { self.done?() }
    }
    if !isSuspended, quickCalls > 0, choose([false, true]) { slowWork = Gate() }
    start(operation)
    guard let slowWork else { return }
    tell("The work went on after it had called done.")
    try settle()
    try expect(operation.isFinished, equals: true, "Before the work returned, isFinished")
    slowWork.open()
  }

  private func start(_ operation: ClosureOperation) {
    let starters: [DispatchQueue?] = [nil, nil, .main] + (isSuspended ? [] : [queue])
    guard let starter = choose(starters) else {
      _ = serialQueue(operation, next)
      return
    }
    tell("It called start() on \(starter === queue ? "that same queue" : "the main thread").")
    next.addDependency(operation)
    serialQueue(next)
    starter.async { operation.start() }
  }

  private var isOnQueue: Bool {
    queue === DispatchQueue.main ? Thread.isMainThread : DispatchQueue.getSpecific(key: key) == true
  }

  private func callDone() {
    isDone = true
    done?()
  }

  override var moves: [Move] {
    [
      Move(if: done != nil) {
        let thread = self.choose(CallingThread.allCases)
        self.tell("It called done\(thread.rawValue).")
        thread.run { self.callDone() }
      },
      Move(.queue, if: isSuspended, end),
      Move(if: done != nil, cancel),
      Move(.lateCancel, if: isSuspended, cancel),
    ]
  }

  private func cancel() {
    tell("It cancelled the operation.")
    if isSuspended { isSkipped = true }
    operation?.cancel()
  }

  override func end() {
    guard isSuspended else { return }
    tell("The queue became free.")
    isSuspended = false
    queue?.resume()
  }

  override func compare() throws {
    try expect(
      calls.count, equals: isSuspended || isSkipped ? 0 : 1, "Then the number of calls of work")
    try expect(
      queue == nil || !calls.contains(false), "work should have run on its queue, but it did not.")
    // It may give up at once, or when its turn comes.
    guard !(isSkipped && isSuspended) else { return }
    try expect(next.hasRun, equals: isDone || isSkipped, "Whether the operation had finished")
    try under(.releasing) {
      try expect(
        isFreed.value || isSuspended, "The closure should have been released, but it was kept.")
    }
  }
}
