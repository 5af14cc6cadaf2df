import Foundation

class StatefulOperation: Operation, @unchecked Sendable {
  enum State: String {
    case ready, executing, finished

    var key: String { "is" + rawValue.capitalized }
  }

  // Each change turns one property false and another true, so both keys are announced.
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

  // `super` is what knows about dependencies.
  override var isReady: Bool { super.isReady && state == .ready }
  override var isExecuting: Bool { state == .executing }
  override var isFinished: Bool { state == .finished }
  override var isAsynchronous: Bool { true }

  override func start() {
    // First, or this would overwrite the `finished` of work that ends inside `main()`.
    state = .executing
    main()
  }
}
