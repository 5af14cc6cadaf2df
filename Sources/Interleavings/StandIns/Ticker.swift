/// What `Timer` and a timer source are made of: a thread that sleeps, fires, and sleeps again.
final class Ticker {
  let resource = Resource()
  var schedule: (next: Nanoseconds, interval: Nanoseconds?)? { didSet { version += 1 } }
  private(set) var version: Int = 0
  private var isTicking: Bool = false

  func start(_ fire: @escaping () -> Void) {
    guard !isTicking, schedule != nil else { return }
    isTicking = true
    let run = Run.current
    let site = run.site()
    var isFiring = false
    let thread = run.scheduler.spawn(run.world.name("timer")) { [self] in
      run.running.trail.origin = site
      while let (next, interval) = schedule {
        let seen = version
        let hasChanged = run.quietly {
          run.wait(
            for: "a timer", on: resource, .look, deadline: next, suspends: true, isIdle: true
          ) {
            self.version != seen
          }
        }
        if hasChanged { continue }
        run.record("a timer fires", isNote: true)
        run.scheduler.use(resource, .change)
        schedule = interval.map { (run.scheduler.clock.now + $0, $0) }
        isFiring = true
        fire()
        isFiring = false
      }
      run.scheduler.use(resource, .change)
      isTicking = false
    }
    thread.nextDeadline = { [weak self] in isFiring ? nil : self?.schedule?.next }
  }
}
