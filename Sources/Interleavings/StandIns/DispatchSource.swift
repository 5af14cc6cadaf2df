import Foundation

extension StandIn {
  // So that `any DispatchSourceTimer` and the like compile. Their members are the class's.
  public protocol DispatchSourceProtocol: DispatchSource {}
  public protocol DispatchSourceTimer: DispatchSourceProtocol {}
  public protocol DispatchSourceUserDataAdd: DispatchSourceProtocol {}
  public protocol DispatchSourceUserDataOr: DispatchSourceProtocol {}
  public protocol DispatchSourceUserDataReplace: DispatchSourceProtocol {}
  public protocol DispatchSourceOfSystem: DispatchSourceProtocol {}

  public class DispatchSource: DispatchObject, @unchecked Sendable {
    public typealias TimerFlags = Dispatch.DispatchSource.TimerFlags
    public typealias FileSystemEvent = Dispatch.DispatchSource.FileSystemEvent
    public typealias Handler = () -> Void

    fileprivate final class AnyKind: DispatchSource, DispatchSourceTimer, DispatchSourceUserDataAdd,
      DispatchSourceUserDataOr, DispatchSourceUserDataReplace, @unchecked Sendable
    {}

    private var queue: DispatchQueue
    private let ticker = Ticker()
    private var handlers: (event: Handler?, cancel: Handler?, registration: Handler?)
    private var suspensions: Int = 1
    private var wasActivated: Bool = false
    private var wasCancelled: Bool = false
    /// What has been merged since the handler last ran, and what that handler was given.
    private var pending: UInt = 0
    private var delivered: UInt = 0
    /// Its handlers never run at the same time, even on a concurrent queue.
    private var isDelivering: Bool = false

    fileprivate init(queue: DispatchQueue?) {
      self.queue = queue ?? .global()
    }

    /// Nothing keeps a source alive but its owner and its handlers.
    deinit {
      ticker.schedule = nil
      guard suspensions > 0 else { return }
      let state = wasActivated ? "while it is suspended" : "that has never been resumed"
      Run.ofThisThread?.trap("a dispatch source is freed \(state)")
    }

    public var handle: UInt { 0 }
    public var mask: UInt { 0 }
    public var data: UInt { delivered }

    public var isCancelled: Bool {
      Run.current.step("asks whether the source is cancelled", on: ticker.resource, .look)
      return wasCancelled
    }

    public func setEventHandler(
      qos: DispatchQoS = .unspecified, flags: DispatchWorkItemFlags = [], handler: Handler?
    ) {
      change("sets the source's handler") { if !wasCancelled { handlers.event = handler } }
    }

    public func setCancelHandler(
      qos: DispatchQoS = .unspecified, flags: DispatchWorkItemFlags = [], handler: Handler?
    ) {
      change("sets the source's handler") { handlers.cancel = handler }
    }

    public func setRegistrationHandler(
      qos: DispatchQoS = .unspecified, flags: DispatchWorkItemFlags = [], handler: Handler?
    ) {
      change("sets the source's handler") { handlers.registration = handler }
    }

    public func setEventHandler(handler: DispatchWorkItem) { setEventHandler { handler.perform() } }
    public func setCancelHandler(handler: DispatchWorkItem) {
      setCancelHandler { handler.perform() }
    }
    public func setRegistrationHandler(handler: DispatchWorkItem) {
      setRegistrationHandler { handler.perform() }
    }

    public override func setTarget(queue: DispatchQueue?) { self.queue = queue ?? .global() }
    public override func activate() { if !wasActivated { resume() } }
    public override func suspend() { change("suspends the source") { suspensions += 1 } }
    public func cancel() { change("cancels the source") { wasCancelled = true } }

    public override func resume() {
      change("resumes the source") {
        if suspensions == 0 {
          Run.current.trap("a dispatch source is resumed more often than suspended")
        }
        suspensions -= 1
        wasActivated = true
      }
    }

    fileprivate func merge(_ combine: (UInt) -> UInt) {
      change("gives the source data") { pending = combine(pending) }
      Run.current.progress()
    }

    fileprivate func setTimer(first: Nanoseconds?, interval: Nanoseconds?) {
      change("sets a timer") { ticker.schedule = first.map { ($0, interval) } }
    }

    private func change(_ text: String, _ body: () -> Void) {
      Run.current.step(text, on: ticker.resource)
      body()
      if wasCancelled { ticker.schedule = nil }
      guard suspensions == 0 else { return }
      ticker.start { [weak self, queue] in
        self?.pending += 1
        queue.joinAndRun { self?.deliver() }
      }
      sendIfDue()
    }

    private func sendIfDue() {
      let hasEnded = wasCancelled && (handlers.event != nil || handlers.cancel != nil)
      let hasNews = !wasCancelled && (pending != 0 || handlers.registration != nil)
      if hasEnded || hasNews, suspensions == 0, !isDelivering { queue.send(deliver) }
    }

    private func deliver() {
      let run = Run.current
      run.quietly { run.step("takes the source's data", on: ticker.resource) }
      guard suspensions == 0, !isDelivering else { return }
      isDelivering = true
      if wasCancelled {
        _ = handlers.event.take()
        handlers.cancel.take()?()
      } else if let handler = handlers.registration.take() {
        handler()
      } else if pending != 0 {
        (delivered, pending) = (pending, 0)
        handlers.event?()
      }
      run.quietly { run.step("ends the source's handler", on: ticker.resource) }
      isDelivering = false
      sendIfDue()
    }
  }
}

extension StandIn.DispatchSource {
  public typealias Queue = StandIn.DispatchQueue

  public static func makeTimerSource(flags: TimerFlags = [], queue: Queue? = nil) -> any StandIn
    .DispatchSourceTimer
  {
    AnyKind(queue: queue)
  }

  public static func makeUserDataAddSource(queue: Queue? = nil) -> any StandIn
    .DispatchSourceUserDataAdd
  {
    AnyKind(queue: queue)
  }

  public static func makeUserDataOrSource(queue: Queue? = nil) -> any StandIn
    .DispatchSourceUserDataOr
  {
    AnyKind(queue: queue)
  }

  public static func makeUserDataReplaceSource(queue: Queue? = nil) -> any StandIn
    .DispatchSourceUserDataReplace
  {
    AnyKind(queue: queue)
  }

  public static func makeSignalSource(signal: Int32, queue: Queue? = nil) -> any StandIn
    .DispatchSourceOfSystem
  {
    StandIn.unsupported("a signal source, which has no stand-in")
  }

  public static func makeReadSource(fileDescriptor: Int32, queue: Queue? = nil) -> any StandIn
    .DispatchSourceOfSystem
  {
    StandIn.unsupported("a read source, which has no stand-in")
  }

  public static func makeWriteSource(fileDescriptor: Int32, queue: Queue? = nil) -> any StandIn
    .DispatchSourceOfSystem
  {
    StandIn.unsupported("a write source, which has no stand-in")
  }
}

extension StandIn.DispatchSourceUserDataAdd {
  public func add(data: UInt) { merge { $0 &+ data } }
}

extension StandIn.DispatchSourceUserDataOr {
  public func or(data: UInt) { merge { $0 | data } }
}

extension StandIn.DispatchSourceUserDataReplace {
  public func replace(data: UInt) { merge { _ in data } }
}

extension StandIn.DispatchSourceTimer {
  public typealias Interval = DispatchTimeInterval

  public func schedule(
    deadline: DispatchTime, repeating: Interval = .never, leeway: Interval = .never
  ) {
    setTimer(first: deadline.deadline, interval: repeating.nanoseconds)
  }

  public func schedule(deadline: DispatchTime, repeating: Double, leeway: Interval = .never) {
    setTimer(first: deadline.deadline, interval: repeating.nanoseconds)
  }

  public func schedule(
    wallDeadline: DispatchWallTime, repeating: Interval = .never, leeway: Interval = .never
  ) {
    setTimer(first: wallDeadline.deadline, interval: repeating.nanoseconds)
  }

  public func schedule(wallDeadline: DispatchWallTime, repeating: Double, leeway: Interval = .never)
  {
    setTimer(first: wallDeadline.deadline, interval: repeating.nanoseconds)
  }
}

extension DispatchTimeInterval {
  fileprivate var nanoseconds: Nanoseconds? {
    self == .never ? nil : (DispatchTime(uptimeNanoseconds: 1_000) + self).deadline
  }
}

extension Double {
  fileprivate var nanoseconds: Nanoseconds? { isFinite ? Duration.seconds(self).deadline : nil }
}
