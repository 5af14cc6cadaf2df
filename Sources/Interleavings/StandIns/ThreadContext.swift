/// Where a thread is, as the stand-ins see it. The real types keep this in thread-local storage.
struct ThreadContext {
  static let mainIdentity: Int = -1

  /// Stands for the real thread that it is on, unless it is on the main queue.
  var identity: Int = 0
  /// How many locks and private queues it is inside.
  var guards: Int = 0
  /// Above zero while it initialises a static, which happens before any use of that.
  var initialisers: Int = 0
  /// Whether it is inside a notification, as an observer.
  var isObserving: Bool = false
  /// Every queue that it is inside, by `sync` or as a target.
  var queues: [StandIn.DispatchQueue] = []
  /// The queue that its innermost block was given to.
  var currentQueue: StandIn.DispatchQueue?
  /// The member that it has last reached through a pointer, in case that turns out to be a lock.
  var lastField: (struct: Range<UInt>, field: Int)?
  var wasWokenWithoutCause: Bool = false
  var operationQueue: StandIn.OperationQueue?
  var thread: StandIn.Thread?
  var task: TaskState?
  /// Cancellation handlers that it runs as soon as it is out of Swift's runtime.
  var deferred: [() -> Void] = []
}

extension Run {
  /// The same for two pieces of code only if they are sure to be on one real thread.
  var threadIdentity: Int {
    running.context.queues.contains(where: \.isMain)
      ? ThreadContext.mainIdentity : running.context.identity
  }

  /// After a suspension, a task may go on on any thread.
  func changeThread() {
    world.lastIdentity -= 1
    running.context.identity = world.lastIdentity
    running.context.thread = nil
  }
}
