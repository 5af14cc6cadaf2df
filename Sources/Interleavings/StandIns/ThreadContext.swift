/// Where a thread is, as the stand-ins see it. The real types keep this in thread-local storage.
struct ThreadContext {
  /// How many locks and private queues it is inside.
  var guards: Int = 0
  /// Above zero while it initialises a static, which happens before any use of that.
  var initialisers: Int = 0
  /// Whether it is inside a notification, as an observer.
  var isObserving: Bool = false
  var queues: [StandIn.DispatchQueue] = []
  var operationQueue: StandIn.OperationQueue?
  var thread: StandIn.Thread?
  var task: TaskState?
  /// Cancellation handlers that it runs as soon as it is out of Swift's runtime.
  var deferred: [() -> Void] = []
}
