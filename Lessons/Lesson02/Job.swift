class Job: AsyncOperation, @unchecked Sendable {
  private let work: Work

  init(work: @escaping Work) {
    self.work = work
  }

  override func main() {
    work { self.state = .finished }
  }
}

/// Leaves out `super.isReady`.
final class EagerJob: Job, @unchecked Sendable {
  override var isReady: Bool { state == .ready }
}
