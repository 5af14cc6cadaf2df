import Foundation

/// How a block joins a queue, waits for its turn, and runs.
extension StandIn.DispatchQueue {
  var isCurrent: Bool { Run.current.running.context.queues.contains(self) }

  func send(
    _ work: @escaping () -> Void, flags: DispatchWorkItemFlags = [], at place: Caller? = nil,
    then next: @escaping () -> Void = {}
  ) {
    let run = Run.current
    awaitChanceToJoin(in: run)
    run.record("sends a block", at: place)
    let ticket = join(flags, in: run)
    let block = Self.once(work)
    let name = isConcurrent ? run.scheduler.freeName(column) : column
    run.scheduler.spawn(name, after: turn(of: ticket, at: place, in: run)) {
      if let place, place.line > 0 {
        run.record("runs the block of line \(place.line)", at: place, isNote: true)
      }
      self.perform(ticket, in: run, block)
      next()
    }
    run.letOthersLook()
  }

  func runHere<Result>(
    flags: DispatchWorkItemFlags = [], at place: Caller? = nil, _ work: () throws -> Result
  ) rethrows -> Result {
    let run = Run.current
    awaitChanceToJoin(in: run)
    run.record("joins the queue", at: place)
    return try joinAndRun(flags: flags, at: place, work)
  }

  /// Joins within the current step, as a timer does when it fires.
  func joinAndRun<Result>(
    flags: DispatchWorkItemFlags = [], at place: Caller? = nil, _ work: () throws -> Result
  ) rethrows -> Result {
    let run = Run.current
    let ticket = join(flags, in: run)
    let turn = turn(of: ticket, at: place, in: run)
    if turn.isOver?() == false || !run.schedule.savesSteps { run.pause(turn) }
    return try perform(ticket, in: run, work)
  }

  func awaitChanceToJoin(in run: Run) {
    guard !isGlobal else { return }
    run.pause(Wait(resource: order))
    run.running.activity.idleSteps += 1
  }

  func join(_ flags: DispatchWorkItemFlags = [], in run: Run) -> Ticket {
    let ticket = Ticket(isExclusive: !isConcurrent || flags.contains(.barrier) && !isGlobal)
    guard !isGlobal else { return ticket }
    run.scheduler.use(order, ticket.isExclusive ? .change : .look)
    line.append(ticket)
    return ticket
  }

  func turn(of ticket: Ticket, at place: Caller? = nil, in run: Run) -> Wait {
    let subject = isActor ? "its actor" : "its turn on the queue \"\(label)\""
    return Wait(subject: subject, site: run.site(place), resource: order) { [self] in
      if isGlobal { return true }
      guard suspensions == 0, isActive else { return false }
      if isActor { return mayRunJob(with: ticket) }
      return line.first { $0 === ticket || $0.isExclusive || ticket.isExclusive } === ticket
    }
  }

  func perform<Result>(_ ticket: Ticket, in run: Run, _ work: () throws -> Result) rethrows
    -> Result
  {
    let thread = run.running
    let outer = thread.context.currentQueue
    thread.context.queues.append(self)
    thread.context.currentQueue = self
    defer {
      thread.context.queues.removeLast()
      thread.context.currentQueue = outer
    }
    guard !isGlobal else { return try work() }
    if isActor { beginJob(with: ticket, in: run) }
    run.scheduler.use(suspension, .look)
    run.scheduler.use(ticket.isExclusive ? afterAll : afterExclusive, .follow)
    thread.context.guards += 1
    defer {
      thread.context.guards -= 1
      if ticket.isExclusive { run.scheduler.use(afterExclusive, .publish) }
      run.scheduler.use(afterAll, .publish)
      line.removeFirst(of: ticket)
    }
    guard let target, !target.isGlobal else { return try work() }
    return try target.runHere {
      thread.context.currentQueue = self
      return try work()
    }
  }

  /// Jobs of one priority keep their order. Of two priorities, either may go first.
  private func mayRunJob(with ticket: Ticket) -> Bool {
    line.first { $0.priority >= ticket.priority } === ticket
  }

  /// While it runs, a job stands at the head of the line, where nothing can pass it.
  private func beginJob(with ticket: Ticket, in run: Run) {
    run.scheduler.use(turns, priorities.count > 1 ? .change : .look)
    ticket.priority = .max
    line.removeFirst(of: ticket)
    line.insert(ticket, at: 0)
  }

  func send(
    _ work: @escaping () -> Void, flags: DispatchWorkItemFlags, at place: Caller?,
    after deadline: Nanoseconds?
  ) {
    guard let deadline else { return }
    let run = Run.current
    let block = Self.once(work)
    run.startTimer(
      isConcurrent ? run.scheduler.freeName(column) : column, at: place, deadline: deadline
    ) {
      self.joinAndRun(flags: flags, at: place, block)
    }
  }

  /// What a block has captured is released on its queue, so a `deinit` may run there.
  private static func once(_ work: @escaping () -> Void) -> () -> Void {
    var work = Optional(work)
    return { work.take()?() }
  }
}
