import Foundation

/// Lets the last step of a chain stand for the whole chain.
extension OperationQueue {
  /// Adds `operation`, and runs those of its earlier steps that no queue and no parent has.
  func addWithEarlierSteps(_ operation: Operation) {
    if let last = operation as? AsyncOperation, last.earlierStep != nil, !last.isCancelled {
      for step in last.claimEarlierSteps().reversed() {
        let proxy = StepProxy(for: step)
        proxy.queuePriority =
          step.queuePriority == .normal ? last.queuePriority : step.queuePriority
        if last.qualityOfService != .default { proxy.qualityOfService = last.qualityOfService }
        addOperation(proxy)
      }
      last.onCancel { [weak last] in last?.cancelUnwantedSteps() }
    }
    addOperation(operation)
  }
}

extension AsyncOperation {
  /// Calls `handler` when this has finished, and so have the earlier steps that were cancelled
  /// with it.
  final func afterChain(_ handler: @escaping @Sendable () -> Void) {
    afterFinish {
      // A cancel lets this step finish at once, perhaps before it has reached the others.
      let stopping = self.cancelUnwantedSteps()
      guard !stopping.isEmpty else { return handler() }
      let all = DispatchGroup()
      for step in stopping {
        all.enter()
        step.afterFinish { all.leave() }
      }
      all.notify(queue: .global(), execute: handler)
    }
  }

  fileprivate func claimEarlierSteps() -> [AsyncOperation] {
    var steps: [AsyncOperation] = []
    while let step = (steps.last ?? self).earlierStep, step.claim(for: .laterStep) {
      steps.append(step)
    }
    return steps
  }

  /// Cancels the earlier steps that run only for steps which have been cancelled.
  @discardableResult
  fileprivate func cancelUnwantedSteps() -> [AsyncOperation] {
    var steps: [AsyncOperation] = []
    while let step = (steps.last ?? self).earlierStep, step.isUnwanted {
      // A cancel may have finished this step already, while the one before it still runs.
      if step.state != .finished { step.cancel() }
      steps.append(step)
    }
    return steps
  }

  private var isUnwanted: Bool {
    currentRunner == .laterStep && laterSteps.allSatisfy(\.isCancelled)
  }
}

/// Holds a place on a queue for a step, and starts the step quietly. The step itself stays off the
/// queue, because its owner may still add it to one, and Foundation traps if that happens twice.
private final class StepProxy: AsyncOperation, @unchecked Sendable {
  private let step: AsyncOperation

  init(for step: AsyncOperation) {
    self.step = step
    super.init()
    name = step.name
    for dependency in step.dependencies { addDependency(dependency) }
    step.onCancel { [weak self] in self?.cancel() }
  }

  override var runsMainWhenCancelled: Bool { true }
  override var countsInProgress: Bool { false }

  override func main() {
    guard step.currentRunner == .laterStep else { return finish() }
    // This is cancelled alone by `cancelAllOperations()`.
    onCancel { [step] in step.cancel() }
    if isCancelled { step.cancel() }
    step.afterFinish { self.finish() }
    step.start(quietly: true)
  }
}
