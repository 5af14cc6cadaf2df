import Foundation

/// A first base class. It is not yet safe between threads, and knows nothing of cancellation.
class AsyncOperation: Operation, @unchecked Sendable {
  enum State: String {
    case ready, executing, finished

    /// "isReady", "isExecuting" or "isFinished".
    var key: String { "is" + rawValue.capitalized }
  }

  var state: State = .ready {
    willSet {
      willChangeValue(forKey: state.key)
      willChangeValue(forKey: newValue.key)
    }
    didSet {
      didChangeValue(forKey: state.key)
      didChangeValue(forKey: oldValue.key)
    }
  }

  override var isReady: Bool { super.isReady && state == .ready }
  override var isExecuting: Bool { state == .executing }
  override var isFinished: Bool { state == .finished }
  override var isAsynchronous: Bool { true }

  override func start() {
    state = .executing
    main()
  }
}
