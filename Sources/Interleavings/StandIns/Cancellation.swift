/// The runtime holds a lock of the task while its cancellation handlers run, and whoever resumes the
/// task from another thread needs that lock too.
final class StatusLock {
  let resource = Resource(ordersMemory: false)
  var holder: VirtualThread?

  /// Of the task that is running. Nil until it has had a cancellation handler.
  static var current: StatusLock? {
    StandIn.Tasks.currentID.flatMap { Run.current.world.statusLocks[$0] }
  }

  /// Waits as the runtime does before it resumes the task, unless the task has not stopped yet.
  func pass(if isSuspended: @escaping () -> Bool) {
    let run = Run.current
    let thread = run.running
    let subject = "the task that it resumes, which is locked until its cancellation handler returns"
    run.quietly {
      _ = run.wait(for: subject, on: resource, .take) { [self] in
        holder == nil || holder === thread || !isSuspended()
      }
    }
  }
}

extension StandIn {
  /// The runtime calls a handler under a lock of its own, where no other thread may take over. So
  /// this one runs just after, and its task waits for it as it would have for that lock.
  package final class CancellationHandler: @unchecked Sendable {
    private var body: (() -> Void)?
    private var isDue: Bool = false
    private let order = Resource()
    private let lock: StatusLock

    package init(_ body: @escaping () -> Void) {
      self.body = body
      lock = StatusLock.current ?? StatusLock()
      if let id = Tasks.currentID { Run.current.world.statusLocks[id] = lock }
      look("sets a cancellation handler")
      Run.current.scheduler.use(order, .publish)
    }

    package func didInstall() { Run.current.runDeferred() }
    package func willRemove() { look("removes a cancellation handler") }

    package func cancel() {
      let run = Run.current
      isDue = true
      run.running.context.deferred.append { [self] in
        run.scheduler.use(order, .follow)
        let outer = lock.holder
        lock.holder = run.running
        run.scheduler.use(lock.resource, .change)
        body?()
        lock.holder = outer
        run.scheduler.use(lock.resource, .change)
        run.scheduler.use(order, .publish)
        isDue = false
      }
    }

    package func awaitEnd() {
      let run = Run.current
      if isDue {
        run.wait(for: "its cancellation handler", on: nil, suspends: true) { !self.isDue }
      }
      run.scheduler.use(order, .follow)
      body = nil
    }

    private func look(_ text: String) {
      let run = Run.current
      run.quietly { run.step(text, on: run.world.taskTree, .look) }
    }
  }
}
