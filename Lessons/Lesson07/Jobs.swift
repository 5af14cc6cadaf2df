/// Slow work: it returns at once, and calls `done` later on another thread.
typealias Work = @Sendable (_ done: @escaping @Sendable () -> Void) -> Void

class Job: BaseOperation, @unchecked Sendable {
  private let work: Work

  init(work: @escaping Work) {
    self.work = work
  }

  override func main() {
    work { self.finish() }
  }
}

/// The first popular design: a cancelled operation is finished on the spot.
final class FinishesOnCancel: Job, @unchecked Sendable {
  override func cancel() {
    super.cancel()
    finish()
  }
}

/// The second, which is meant as a cure for the first: only running work may finish.
class FinishesOnlyIfExecuting: Job, @unchecked Sendable {
  override func finish() {
    if isExecuting { super.finish() }
  }
}
