import Foundation

/// What `Timer` and a timer source are made of: a thread that sleeps, fires, and sleeps again.
private final class Ticker {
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
          run.wait(for: "a timer", on: resource, .look, deadline: next, suspends: true) {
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

extension StandIn {
  /// The main run loop is always running. Any other runs only inside one of its `run` methods.
  public final class RunLoop: Unwatched, @unchecked Sendable {
    public typealias Mode = Foundation.RunLoop.Mode

    fileprivate let resource = Resource()
    private var blocks: [() -> Void] = []
    fileprivate var timers: [Timer] = []

    public static var current: RunLoop { Thread.current.runLoop }
    public static var main: RunLoop { Thread.main.runLoop }

    public func add(_ timer: Timer, forMode mode: Mode) {
      Run.current.step("sets a timer", on: resource)
      timers.append(timer)
      timer.start(on: self)
    }

    public func perform(_ block: @escaping () -> Void) {
      guard self !== Self.main else { return DispatchQueue.main.send(block) }
      Run.current.step("gives a run loop a block", on: resource)
      blocks.append(block)
    }

    public func run() { run(until: .distantFuture) }

    public func run(until limit: Date) {
      while serve(until: limit) {}
    }

    @discardableResult public func run(mode: Mode, before limit: Date) -> Bool {
      serve(until: limit) || limit != .distantFuture
    }

    /// Returns whether it ran a block.
    private func serve(until limit: Date) -> Bool {
      // With nothing to wait for, a run loop returns at once. That is like a very short wait.
      let endsWhenIdle = self !== Self.main && limit.deadline == nil
      Run.current.wait(for: "its run loop", on: resource, deadline: limit.deadline) { [self] in
        !blocks.isEmpty || endsWhenIdle && timers.isEmpty
      }
      guard !blocks.isEmpty else { return false }
      blocks.removeFirst()()
      return true
    }

    fileprivate func runAndWait(for timer: Timer, _ block: @escaping () -> Void) {
      guard self !== Self.main else { return DispatchQueue.main.joinAndRun(block) }
      var hasRun = false
      Run.current.scheduler.use(resource, .change)
      blocks.append { [resource] in
        block()
        Run.current.quietly { Run.current.step("ends a timer's block", on: resource) }
        hasRun = true
      }
      Run.current.wait(for: "a run loop that no thread runs", on: resource, suspends: true) {
        hasRun || !self.timers.contains(timer)
      }
    }
  }

  public final class Timer: ComparedByIdentity, Unwatched, @unchecked Sendable {
    public let timeInterval: TimeInterval
    public var tolerance: TimeInterval = 0
    public let fireDate: Date
    private let repeats: Bool
    private var block: ((Timer) -> Void)?
    private let ticker = Ticker()
    private var loop: RunLoop?

    @preconcurrency public init(
      fire date: Date, interval: TimeInterval, repeats: Bool,
      block: @escaping @Sendable (Timer) -> Void
    ) {
      fireDate = date
      timeInterval = interval
      self.repeats = repeats
      self.block = block
    }

    @preconcurrency public convenience init(
      timeInterval: TimeInterval, repeats: Bool, block: @escaping @Sendable (Timer) -> Void
    ) {
      self.init(
        fire: Run.current.date + timeInterval, interval: timeInterval, repeats: repeats,
        block: block)
    }

    @discardableResult @preconcurrency public static func scheduledTimer(
      withTimeInterval interval: TimeInterval, repeats: Bool,
      block: @escaping @Sendable (Timer) -> Void
    ) -> Timer {
      let timer = Timer(timeInterval: interval, repeats: repeats, block: block)
      RunLoop.current.add(timer, forMode: .default)
      return timer
    }

    public var isValid: Bool {
      Run.current.step("asks whether the timer is valid", on: ticker.resource, .look)
      return block != nil
    }

    public func fire() {
      if isValid { block?(self) }
      if !repeats { invalidate() }
    }

    public func invalidate() {
      let run = Run.current
      run.step("stops the timer", on: ticker.resource)
      ticker.schedule = nil
      if let loop = loop.take() {
        run.scheduler.use(loop.resource, .change)
        loop.timers.removeFirst(of: self)
      }
      _ = block.take()
    }

    fileprivate func start(on loop: RunLoop) {
      guard block != nil, let first = fireDate.deadline else { return }
      self.loop = loop
      ticker.schedule = (first, repeats ? Duration.seconds(timeInterval).deadline : nil)
      ticker.start { loop.runAndWait(for: self, self.fire) }
    }
  }

  /// So that `any DispatchSourceTimer` compiles. Its members are those of ``DispatchSource``.
  public protocol DispatchSourceTimer: DispatchSource {}

  public class DispatchSource: Unwatched, @unchecked Sendable {
    public typealias TimerFlags = Dispatch.DispatchSource.TimerFlags

    private final class TimerSource: DispatchSource, DispatchSourceTimer, @unchecked Sendable {}

    private let queue: DispatchQueue
    private let ticker = Ticker()
    private var handlers: (event: (() -> Void)?, cancel: (() -> Void)?)
    private var suspensions: Int = 1
    private var wasActivated: Bool = false
    private var wasCancelled: Bool = false
    private var hasMissedEvent: Bool = false

    public static func makeTimerSource(flags: TimerFlags = [], queue: DispatchQueue? = nil)
      -> any DispatchSourceTimer
    {
      TimerSource(queue: queue ?? .global())
    }

    fileprivate init(queue: DispatchQueue) {
      self.queue = queue
    }

    /// Nothing keeps a source alive but its owner and its handlers.
    deinit { ticker.schedule = nil }

    public var isCancelled: Bool {
      Run.current.step("asks whether the timer is cancelled", on: ticker.resource, .look)
      return wasCancelled
    }

    public func schedule(
      deadline: DispatchTime, repeating interval: DispatchTimeInterval = .never,
      leeway: DispatchTimeInterval = .never
    ) {
      let start = DispatchTime(uptimeNanoseconds: 1_000)
      let period = interval == .never ? nil : (start + interval).deadline
      change("sets a timer") { ticker.schedule = deadline.deadline.map { ($0, period) } }
    }

    public func schedule(
      deadline: DispatchTime, repeating seconds: Double, leeway: DispatchTimeInterval = .never
    ) {
      let period = seconds.isFinite ? Duration.seconds(seconds).deadline : nil
      schedule(deadline: deadline, repeating: period.map { .nanoseconds($0) } ?? .never)
    }

    public func setEventHandler(
      qos: DispatchQoS = .unspecified, flags: DispatchWorkItemFlags = [], handler: (() -> Void)?
    ) {
      change("sets the timer's handler") { if !wasCancelled { handlers.event = handler } }
    }

    public func setCancelHandler(
      qos: DispatchQoS = .unspecified, flags: DispatchWorkItemFlags = [], handler: (() -> Void)?
    ) {
      change("sets the timer's handler") { handlers.cancel = handler }
    }

    public func activate() { if !wasActivated { resume() } }
    public func suspend() { change("suspends the timer") { suspensions += 1 } }
    public func cancel() { change("cancels the timer") { wasCancelled = true } }

    public func resume() {
      change("resumes the timer") {
        if suspensions == 0 { Run.current.trap("a timer is resumed more often than suspended") }
        suspensions -= 1
        wasActivated = true
      }
    }

    private func change(_ text: String, _ body: () -> Void) {
      Run.current.step(text, on: ticker.resource)
      body()
      if wasCancelled { ticker.schedule = nil }
      guard suspensions == 0 else { return }
      ticker.start { [weak self, queue] in queue.joinAndRun { self?.deliver() } }
      if wasCancelled {
        _ = handlers.event.take()
        if let handler = handlers.cancel.take() { queue.send(handler) }
      } else if hasMissedEvent {
        hasMissedEvent = false
        queue.send(deliver)
      }
    }

    private func deliver() {
      guard !Run.current.quietly({ isCancelled }) else { return }
      hasMissedEvent = suspensions > 0
      if !hasMissedEvent { handlers.event?() }
    }
  }
}
