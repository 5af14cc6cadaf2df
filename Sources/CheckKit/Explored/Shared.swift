// Stand-ins for what checks take from Basics and Schedules, which are built with the real types.

public final class Locked<Value>: @unchecked Sendable {
  private let lock = NSLock()
  private var stored: Value

  public init(_ value: Value) {
    stored = value
  }

  public var value: Value {
    get { update { $0 } }
    set {
      // The old value is released outside the lock, as its `deinit` may come back here.
      var old = newValue
      update { swap(&$0, &old) }
      withExtendedLifetime(old) {}
    }
  }

  @discardableResult
  public func update<Result>(_ change: (inout Value) throws -> Result) rethrows -> Result {
    try lock.withLock { try change(&stored) }
  }
}

private let kept = Locked<[any Sendable]>([])

public func keepForEver(_ object: any Sendable) {
  kept.update { $0.append(object) }
}

extension Operation {
  public func observeFinish(_ handler: @escaping @Sendable () -> Void) {
    whenFinishIsAnnounced(handler)
    keepForEver(self)
  }
}

extension OperationQueue {
  public static func withOwnThread() -> OperationQueue {
    let queue = OperationQueue()
    queue.maxConcurrentOperationCount = 1
    queue.underlyingQueue = DispatchQueue(label: "own thread")
    return queue
  }
}
