import Foundation

extension StandIn {
  public final class DispatchSemaphore: ComparedByIdentity, Unwatched, @unchecked Sendable {
    private let resource = Resource()
    private var value: Int
    /// Then it serves as a lock, which a task may wait for.
    private let beginsAtOne: Bool

    public init(value: Int) {
      self.value = value
      beginsAtOne = value == 1
    }

    public func wait() { _ = wait(until: nil) }
    public func wait(timeout: DispatchTime) -> DispatchTimeoutResult {
      wait(until: timeout.deadline)
    }
    public func wait(wallTimeout: DispatchWallTime) -> DispatchTimeoutResult {
      wait(until: wallTimeout.deadline)
    }

    @discardableResult
    public func signal() -> Int {
      let run = Run.current
      run.step("signals", on: resource)
      if !beginsAtOne { run.progress() }
      value += 1
      return 0
    }

    private func wait(until deadline: Nanoseconds?) -> DispatchTimeoutResult {
      let run = Run.current
      let isTaken =
        beginsAtOne
        ? run.wait(for: "a semaphore", on: resource, deadline: deadline) { self.value > 0 }
        : run.block(for: "a semaphore", on: resource, deadline: deadline) { self.value > 0 }
      if isTaken { value -= 1 }
      return isTaken ? .success : .timedOut
    }
  }

  public final class DispatchGroup: ComparedByIdentity, Unwatched, @unchecked Sendable {
    /// Members may leave in any order, so to leave only looks at it.
    private let count = Resource(ordersMemory: false)
    /// What its members have done. A notification begins a new one, since it doesn't come after
    /// those that join later.
    private var rounds: [Resource] = [Resource()]
    private var work: Resource { rounds[rounds.count - 1] }
    private var members: Int = 0
    private var timesEmptied: Int = 0
    private var whenEmpty: [(_ rounds: [Resource]) -> Void] = []

    public init() {}

    public func enter() {
      Run.current.step("enters the group", on: count)
      Run.current.progress()
      members += 1
    }

    public func leave() {
      let run = Run.current
      run.step("leaves the group", on: count, .look)
      guard members > 0 else { run.trap("a group is left more often than it was entered") }
      run.progress()
      run.scheduler.use(work, .publish)
      members -= 1
      if members == 0 { timesEmptied += 1 }
      notifyIfEmpty()
    }

    public func wait() { _ = wait(until: nil) }
    public func wait(timeout: DispatchTime) -> DispatchTimeoutResult {
      wait(until: timeout.deadline)
    }
    public func wait(wallTimeout: DispatchWallTime) -> DispatchTimeoutResult {
      wait(until: wallTimeout.deadline)
    }

    public func notify(
      qos: DispatchQoS = .unspecified, flags: DispatchWorkItemFlags = [], queue: DispatchQueue,
      file: StaticString = #filePath, line: UInt = #line, execute work: @escaping () -> Void
    ) {
      let run = Run.current
      run.step("asks to be notified", on: count, at: Caller(file, line))
      run.scheduler.use(self.work, .publish)
      whenEmpty.append { rounds in
        let notification = {
          for round in rounds { run.scheduler.use(round, .follow) }
          work()
        }
        queue.send(notification, flags: flags, at: Caller(file, line))
      }
      notifyIfEmpty()
    }

    public func notify(queue: DispatchQueue, work item: DispatchWorkItem) {
      notify(flags: item.flags, queue: queue, execute: item.perform)
    }

    private func wait(until deadline: Nanoseconds?) -> DispatchTimeoutResult {
      let run = Run.current
      let before = timesEmptied
      let isOver = run.block(for: "a group", on: count, deadline: deadline) {
        self.members == 0 || self.timesEmptied > before
      }
      for round in rounds where isOver { run.scheduler.use(round, .follow) }
      if !isOver { run.scheduler.use(count, .change) }
      return isOver ? .success : .timedOut
    }

    private func notifyIfEmpty() {
      let due = whenEmpty
      guard members == 0, !due.isEmpty else { return }
      whenEmpty = []
      let past = rounds
      rounds.append(Resource())
      for send in due { send(past) }
    }
  }

  public final class DispatchWorkItem: Unwatched, @unchecked Sendable {
    let flags: DispatchWorkItemFlags
    private let block: () -> Void
    private let cancellation = Flag()
    private let hasRun = Flag()
    private var followers: [() -> Void] = []

    public init(
      qos: DispatchQoS = .unspecified, flags: DispatchWorkItemFlags = [],
      block: @escaping () -> Void
    ) {
      self.flags = flags
      self.block = block
    }

    public var isCancelled: Bool { cancellation.read("the work item's isCancelled") }
    public func cancel() { cancellation.raise("cancels the work item") }

    public func perform() {
      if !isCancelled { block() }
      Run.current.quietly { hasRun.raise("the work item ends") }
      tellFollowers()
    }

    public func wait() { _ = wait(timeout: .distantFuture) }

    public func wait(timeout: DispatchTime) -> DispatchTimeoutResult {
      let hasRun = hasRun
      let isOver = Run.current.block(
        for: "a work item", on: hasRun.resource, deadline: timeout.deadline
      ) { hasRun.isRaised }
      return isOver ? .success : .timedOut
    }

    public func notify(
      qos: DispatchQoS = .unspecified, flags: DispatchWorkItemFlags = [], queue: DispatchQueue,
      execute work: @escaping () -> Void
    ) {
      Run.current.step("asks to be notified", on: hasRun.resource)
      followers.append { queue.send(work, flags: flags) }
      if hasRun.isRaised { tellFollowers() }
    }

    public func notify(queue: DispatchQueue, execute item: DispatchWorkItem) {
      notify(queue: queue, execute: item.perform)
    }

    private func tellFollowers() {
      let due = followers
      followers = []
      for send in due { send() }
    }
  }
}
