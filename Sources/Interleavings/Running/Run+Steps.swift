import Schedules

/// What the stand-ins are made of.
extension Run {
  var running: VirtualThread { scheduler.running }

  /// Lets other threads run, and then uses `resource`.
  /// - Parameter isNote: Whether to print `text`, and not the line of source.
  func step(
    _ text: @autoclosure () -> String, on resource: Resource, _ use: Resource.Use = .change,
    at place: Caller? = nil, isNote: Bool = false
  ) {
    LoopCounter.useStandIn()
    pause(Wait(resource: resource))
    running.activity.idleSteps += 1
    scheduler.use(resource, use)
    record(text(), at: place, isNote: isNote)
  }

  /// Waits until `isOver`, and then uses `resource`. Returns false if the deadline came first.
  @discardableResult
  func wait(
    for subject: String, on resource: Resource?, _ use: Resource.Use = .change,
    kind: Step.Kind = .other, at place: Caller? = nil, deadline: Nanoseconds? = nil,
    suspends: Bool = false, isIdle: Bool = false, isPatient: Bool = false,
    until isOver: @escaping () -> Bool
  ) -> Bool {
    LoopCounter.useStandIn()
    if deadline != nil { quietly { step("sets a time limit", on: world.clock) } }
    let thread = running
    var wait = Wait(
      subject: subject, site: site(place), resource: resource, holdsThread: !suspends,
      isPatient: isPatient, isIdle: isIdle,
      isOver: isOver)
    // With no time to wait, it is only a try, and goes on at once.
    let isTry =
      resource != nil && !suspends && !isPatient && deadline ?? .max <= scheduler.clock.now
    let deadline = deadline.map { limit(&wait, to: $0) }
    if isTry { wait = Wait(resource: resource) }
    let isShown = thread.trail.quietness == 0 || thread.context.isObserving
    let isBlocked = log.keepsSteps && !suspends && isShown && !isTry && !isOver()
    if isBlocked { mark(.parked, in: thread.name) }
    pause(wait)
    if isBlocked { mark(.resumed, in: thread.name) }
    if suspends { changeThread() }
    thread.activity.idleSteps += 1
    let hasEnded = isOver()
    if let deadline {
      scheduler.use(world.clock, .change)
      if !hasEnded { scheduler.clock.pass(to: deadline) }
    }
    // A wait that can run out also races with the release that would have ended it.
    let useOfEnd = deadline == nil ? use : .change
    if let resource { scheduler.use(resource, hasEnded ? useOfEnd : .look) }
    record("waits for \(subject)", kind: kind, at: place)
    if !hasEnded, resource != nil { record("the time is up", isNote: true) }
    return hasEnded
  }

  /// The same, for a wait that a task must not make: it keeps one of the few threads of the pool.
  @discardableResult
  func block(
    for subject: String, on resource: Resource, _ use: Resource.Use = .change,
    deadline: Nanoseconds? = nil,
    isIdle: Bool = false, until isOver: @escaping () -> Bool
  ) -> Bool {
    if running.context.task != nil, !rules.letsTasksBlock, !StandIn.Thread.isMainThread {
      step("blocks its thread", on: resource, .look)
      if !isOver(), deadline ?? .max > scheduler.clock.now {
        let fact =
          "A task blocks its thread while it waits for \(subject). Tasks share one thread for each "
          + "core, so a few such waits can stop them all."
        report(.blockedThread, .fault, .other(fact), culprits: [log.count - 1])
      }
    }
    let isInPool = running.context.queues.last?.isConcurrent == true && !isOver()
    if isInPool { world.waitingBlocks += 1 }
    defer { if isInPool { world.waitingBlocks -= 1 } }
    if isInPool, world.waitingBlocks > RunLimits().poolThreads { unchecked.add(.manyWaitingBlocks) }
    return wait(for: subject, on: resource, use, deadline: deadline, isIdle: isIdle, until: isOver)
  }

  func pause(_ wait: Wait? = nil) {
    requireOwnExecutor()
    runDeferred()
    scheduler.pause(wait)
  }

  func requireOwnExecutor() {
    if StandIn.Tasks.wasReplaced { unsupported("a hook of its own for Swift's global executor") }
  }

  /// For just after a step that lets another thread go on. Next, this one may free an object to
  /// which the other refers weakly, and no hook comes before that.
  func letOthersLook() {
    if !world.weaklyHeld.isEmpty, !schedule.savesSteps { pause() }
  }

  func runDeferred() {
    let thread = running
    while !thread.context.deferred.isEmpty {
      let handlers = thread.context.deferred
      thread.context.deferred = []
      for handler in handlers { handler() }
    }
  }

  /// Notes that the running thread has changed something, and so is not merely polling.
  func progress() { scheduler.noteProgress() }

  /// Where the running thread is. It costs nothing unless the log keeps steps.
  func site(_ place: Caller? = nil) -> Site {
    guard log.keepsSteps || wantsSites else { return Site() }
    return Site(
      place: place?.place, callers: Hooks.callers() + (running.trail.origin?.callers ?? []))
  }

  /// Adds a step of the running thread to the log.
  func record(
    _ text: @autoclosure () -> String, kind: Step.Kind = .other, at place: Caller? = nil,
    isNote: Bool = false, isHidden: Bool? = nil
  ) {
    let thread = running
    let isQuiet = thread.trail.quietness > 0
    if isNote, place == nil, !isQuiet { log.addNote(text()) }
    var display: Step.Display = isNote ? .words : .line
    // A script's own locks would look like those of the code that it drives.
    if kind == .lock, rules.narration == .script, thread.index == 0 { display = .onlyLine }
    if isHidden ?? isQuiet { display = .hidden }
    log.add(
      kind, text(), in: thread, at: isNote ? Site(place: place?.place) : site(place),
      display: display)
  }

  func join(_ patience: Wait.Patience) {
    progress()
    pause(Wait(patience: patience) { false })
    // A timer that fires later could have fired first.
    scheduler.use(world.clock, .change)
    scheduler.followAll()
  }
}
