import Schedules

/// One scenario under one schedule. The scenario starts its threads and reports through it.
public final class Run {
  let scenario: Scenario
  let rules: Scenario.Rules
  /// Where this run may switch threads. Its strategy makes the turns.
  let schedule: Schedule
  let scheduler: Scheduler
  let log: Log
  let races = RaceDetector()
  /// What the stand-ins would otherwise keep in statics.
  let world: World
  let unchecked: UncheckedLog
  var faults = Faults()

  nonisolated(unsafe) private static var latest: Run?

  /// Runs the scenario to its end.
  /// - Parameter onChoice: Told each time who has been chosen, and among whom.
  init(
    _ scenario: Scenario, schedule: Schedule, strategy: any Strategy, detail: Log.Detail = .counts,
    unchecked: UncheckedLog = UncheckedLog(), onChoice: Scheduler.Observer? = nil
  ) {
    self.scenario = scenario
    self.schedule = schedule
    self.unchecked = unchecked
    world = World(seed: schedule.seed)
    rules = scenario.rules
    log = Log(detail)
    scheduler = Scheduler(strategy: strategy, onChoice: onChoice)
    scheduler.run = self
    scheduler.clock.holdsLongWaits = rules.holdsLongWaits
    // The last run is freed afterwards, since a `deinit` may ask which run is the latest.
    withExtendedLifetime(Self.latest) { Self.latest = self }
    Hooks.resetStatics()
    scheduler.runToEnd(scenario.firstThread) { [self] in
      scenario.body(self)
      end()
      // This may free objects, whose `deinit` must not find the run half changed.
      let held = (races.watched, faults.pending)
      races.watched = []
      faults.pending = []
      withExtendedLifetime(held) {}
    }
    guard scheduler.isHalted else { return }
    _ = Unmanaged.passRetained((races.watched, faults.pending, world) as AnyObject)
  }

  // MARK: For scenarios

  /// Starts a thread, with a column of its own in printed schedules.
  public func thread(_ name: String, _ body: @escaping () -> Void) {
    progress()
    scheduler.spawn(name, body: body)
  }

  /// Waits until no other thread can run. A timer may fire meanwhile, or may not.
  public func waitUntilIdle() {
    join(.untilIdle)
  }

  /// Waits until every other thread has ended, and every timer has fired.
  public func waitForAll() {
    join(.untilTheEnd)
    if hasStuckThread { endStuck() }
  }

  /// Looks for data races in the stored properties of `object` and of the objects that it holds.
  ///
  /// Accesses are seen only in a program that has been linked for the explorer.
  public func watch(_ object: AnyObject) {
    races.watch(object)
  }

  /// Adds a line to the schedule, in the current thread's column.
  public func note(_ text: @autoclosure () -> String) {
    record(text(), isNote: true, isHidden: false)
  }

  /// Records a fault. The schedule printed for it ends here.
  public func report(_ fault: Fault, _ message: @autoclosure () -> String) {
    report(fault, fault.severity, .other(message()))
  }

  /// Leaves the steps of `body` out of printed schedules, unless they are to blame.
  public func quietly<Result>(_ body: () throws -> Result) rethrows -> Result {
    let thread = running
    thread.trail.quietness += 1
    defer { thread.trail.quietness -= 1 }
    return try body()
  }

  /// Adds to the timeline that a finding shows.
  package func mark(_ kind: Timeline.Kind, in lane: @autoclosure () -> String) {
    log.mark(kind, in: lane())
  }

  /// Keeps what the code prints with the run, so that a report shows it once.
  package func print(_ text: String) {
    LoopCounter.print()
    log.print(text)
  }

  /// The run that the calling thread belongs to, if it belongs to one.
  package static var ofThisThread: Run? {
    guard let latest, latest.scheduler.running?.carrier?.isCurrent == true,
      !latest.scheduler.isHalted
    else { return nil }
    return latest
  }

  package static var current: Run {
    if let run = ofThisThread { return run }
    guard let latest else { fatalError("A stand-in works only inside a Scenario.") }
    latest.scheduler.canAbandonLast = false
    latest.giveUp(.foreignThread)
  }
}
