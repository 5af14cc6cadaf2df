import Foundation

// TODO: Guard the state, and look closely at start().
class GuardedOperation: Operation, @unchecked Sendable {
  enum State: String {
    case ready, executing, finished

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
    main()
    state = .executing
  }
}
