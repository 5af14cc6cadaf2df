import Foundation

extension StandIn {
  public final class DispatchQueue: ComparedByIdentity, Unwatched, @unchecked Sendable {
    public typealias Attributes = Dispatch.DispatchQueue.Attributes
    public typealias AutoreleaseFrequency = Dispatch.DispatchQueue.AutoreleaseFrequency

    /// A block's place in the line. It stays there until the block has ended.
    final class Ticket {
      let isExclusive: Bool
      init(isExclusive: Bool) { self.isExclusive = isExclusive }
    }

    public let label: String
    public let qos: DispatchQoS
    /// What a schedule calls the blocks that it runs.
    var column: String = "dispatch queue"
    /// A global queue runs its blocks in any order, and ignores barriers.
    var isGlobal: Bool = false
    /// Whether it is the executor of an actor.
    var isActor: Bool = false
    let isConcurrent: Bool
    var target: DispatchQueue?
    var line: [Ticket] = []
    var suspensions: Int = 0
    var isActive: Bool
    private var specifics: [ObjectIdentifier: Any] = [:]
    let order = Resource(ordersMemory: false)
    let suspension = Resource()
    let afterExclusive = Resource()
    let afterAll = Resource()

    public static var main: DispatchQueue { Run.current.world.mainQueue }

    public static func global(qos: DispatchQoS.QoSClass = .default) -> DispatchQueue {
      Run.current.world.globalQueue
    }

    public init(
      label: String, qos: DispatchQoS = .unspecified, attributes: Attributes = [],
      autoreleaseFrequency: AutoreleaseFrequency = .inherit, target: DispatchQueue? = nil
    ) {
      self.label = label
      self.qos = qos
      self.target = target
      isConcurrent = attributes.contains(.concurrent)
      isActive = !attributes.contains(.initiallyInactive)
    }

    public func sync<Result>(
      flags: DispatchWorkItemFlags = [], file: StaticString = #filePath, line: UInt = #line,
      execute work: () throws -> Result
    ) rethrows -> Result {
      try runHere(flags: flags, at: Caller(file, line), work)
    }

    public func sync(execute item: DispatchWorkItem) { runHere(flags: item.flags, item.perform) }

    public func asyncAndWait<Result>(
      flags: DispatchWorkItemFlags = [], execute work: () throws -> Result
    ) rethrows -> Result {
      try runHere(flags: flags, work)
    }

    @preconcurrency public func async(
      group: DispatchGroup? = nil, qos: DispatchQoS = .unspecified,
      flags: DispatchWorkItemFlags = [], file: StaticString = #filePath, line: UInt = #line,
      execute work: @escaping @Sendable () -> Void
    ) {
      let run = Run.current
      run.quietly { group?.enter() }
      send(work, flags: flags, at: Caller(file, line)) { run.quietly { group?.leave() } }
    }

    public func async(group: DispatchGroup?, execute item: DispatchWorkItem) {
      async(group: group, flags: item.flags) { item.perform() }
    }

    @preconcurrency public func asyncAfter(
      deadline: DispatchTime, qos: DispatchQoS = .unspecified, flags: DispatchWorkItemFlags = [],
      file: StaticString = #filePath, line: UInt = #line,
      execute work: @escaping @Sendable () -> Void
    ) {
      send(work, flags: flags, at: Caller(file, line), after: deadline.deadline)
    }

    @preconcurrency public func asyncAfter(
      wallDeadline: DispatchWallTime, qos: DispatchQoS = .unspecified,
      flags: DispatchWorkItemFlags = [], execute work: @escaping @Sendable () -> Void
    ) {
      send(work, flags: flags, at: nil, after: wallDeadline.deadline)
    }

    public func asyncAfter(deadline: DispatchTime, execute item: DispatchWorkItem) {
      send(item.perform, flags: item.flags, at: nil, after: deadline.deadline)
    }

    /// The closure escapes only so that the compiler checks each access that it makes.
    public static func concurrentPerform(
      iterations: Int, @_implicitSelfCapture execute work: @escaping (Int) -> Void
    ) {
      let run = Run.current
      let workers = min(iterations, 12)
      let ended = (0..<workers).map { _ in Flag() }
      for (first, hasEnded) in ended.enumerated() {
        run.thread(run.world.name("worker")) {
          stride(from: first, to: iterations, by: workers).forEach(work)
          run.quietly { hasEnded.raise("ends") }
        }
      }
      for hasEnded in ended {
        run.wait(for: "its iterations", on: hasEnded.resource, .follow) { hasEnded.isRaised }
      }
    }

    /// For a closure that can't escape. Exploring renames a call to this if it has to.
    public static func concurrentPerformInPlace(iterations: Int, execute work: (Int) -> Void) {
      withoutActuallyEscaping(work) { work in
        let work = Unchecked(work)
        concurrentPerform(iterations: iterations) { work.value($0) }
      }
    }

    public func suspend() { changeSuspension { suspensions += 1 } }
    public func activate() { changeSuspension { isActive = true } }
    public func setTarget(queue: DispatchQueue?) { target = queue }

    public func resume() {
      changeSuspension {
        guard suspensions > 0 || !isActive else {
          Run.current.trap("a queue is resumed more often than it was suspended")
        }
        if suspensions > 0 { suspensions -= 1 } else { isActive = true }
      }
    }

    public func setSpecific<Value>(key: DispatchSpecificKey<Value>, value: Value?) {
      specifics[ObjectIdentifier(key)] = value
    }

    public func getSpecific<Value>(key: DispatchSpecificKey<Value>) -> Value? {
      specifics[ObjectIdentifier(key)].flatMap { $0 as? Value }
    }

    public static func getSpecific<Value>(key: DispatchSpecificKey<Value>) -> Value? {
      Run.current.running.context.queues.compactMap { $0.getSpecific(key: key) }.last
    }

    private func changeSuspension(_ change: () -> Void) {
      Run.current.step("suspends or resumes a queue", on: suspension)
      change()
    }
  }

  public enum DispatchPredicate {
    case onQueue(DispatchQueue)
    case onQueueAsBarrier(DispatchQueue)
    case notOnQueue(DispatchQueue)

    package func check() {
      switch self {
      case .onQueue(let queue), .onQueueAsBarrier(let queue):
        // Nearly every queue runs on a global one in the end.
        if queue.isCurrent || queue.isGlobal && !Thread.isMainThread { return }
      case .notOnQueue(let queue):
        if !queue.isCurrent { return }
      }
      Run.current.trap("dispatchPrecondition finds it on the wrong queue")
    }
  }
}

/// The real signatures, for a protocol of the user's own that a queue is made to conform to.
extension StandIn.DispatchQueue {
  public typealias Block = @Sendable @convention(block) () -> Void

  public func async(execute item: StandIn.DispatchWorkItem) { async(group: nil, execute: item) }

  @_disfavoredOverload public func sync<Result>(execute work: () throws -> Result) rethrows
    -> Result
  {
    try runHere(work)
  }

  @_disfavoredOverload public func sync<Result>(
    flags: DispatchWorkItemFlags, execute work: () throws -> Result
  ) rethrows -> Result {
    try runHere(flags: flags, work)
  }

  @_disfavoredOverload @preconcurrency public func async(
    group: StandIn.DispatchGroup?, qos: DispatchQoS, flags: DispatchWorkItemFlags,
    execute work: @escaping Block
  ) {
    async(group: group, flags: flags, line: 0, execute: work)
  }

  @_disfavoredOverload @preconcurrency public func asyncAfter(
    deadline: DispatchTime, qos: DispatchQoS, flags: DispatchWorkItemFlags,
    execute work: @escaping Block
  ) {
    asyncAfter(deadline: deadline, flags: flags, line: 0, execute: work)
  }
}
