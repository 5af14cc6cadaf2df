import Foundation

extension StandIn {
  public class DispatchWorkItem: Unwatched, @unchecked Sendable {
    private static let misuse: String = "a work item is both run more than once and waited for"

    let flags: DispatchWorkItemFlags
    private let block: () -> Void
    private let cancellation = Flag()
    private let hasRun = Flag()
    private var timesRun: Int = 0
    private var isWaiting: Bool = false
    private var hasBeenWaitedFor: Bool = false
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
      let isCancelled = isCancelled
      Run.current.scheduler.use(hasRun.resource, .look)
      if hasBeenWaitedFor { Run.current.trap(Self.misuse) }
      if !isCancelled { block() }
      Run.current.quietly { hasRun.raise("the work item ends") }
      timesRun += 1
      tellFollowers()
    }

    public func wait() { _ = wait(until: nil) }
    public func wait(timeout: DispatchTime) -> DispatchTimeoutResult {
      wait(until: timeout.deadline)
    }
    public func wait(wallTimeout: DispatchWallTime) -> DispatchTimeoutResult {
      wait(until: wallTimeout.deadline)
    }

    private func wait(until deadline: Nanoseconds?) -> DispatchTimeoutResult {
      let run = Run.current
      run.quietly { run.step("begins to wait", on: hasRun.resource) }
      if isWaiting || hasBeenWaitedFor { run.trap("a work item is waited for more than once") }
      if timesRun > 1 { run.trap(Self.misuse) }
      isWaiting = true
      let isOver = run.block(for: "a work item", on: hasRun.resource, deadline: deadline) {
        self.hasRun.isRaised
      }
      run.scheduler.use(hasRun.resource, .change)
      isWaiting = false
      hasBeenWaitedFor = isOver
      return isOver ? .success : .timedOut
    }

    public func notify(
      qos: DispatchQoS = .unspecified, flags: DispatchWorkItemFlags = [], queue: DispatchQueue,
      execute work: @escaping () -> Void
    ) {
      Run.current.step("asks to be notified", on: hasRun.resource)
      if timesRun > 1 { Run.current.trap("a work item that has run twice is asked to notify") }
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
