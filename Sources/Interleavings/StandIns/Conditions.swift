import Foundation

/// The threads that wait for a signal. The longest waiter is woken first, and none without cause.
final class Waiters {
  private let resource = Resource(ordersMemory: false)
  private var waiting: [VirtualThread] = []

  /// Returns false if the deadline came first.
  @discardableResult
  func wait(releasing lock: Exclusion, deadline: Nanoseconds? = nil) -> Bool {
    let run = Run.current
    let thread = run.running
    run.step("begins to wait", on: resource)
    waiting.append(thread)
    lock.release()
    let wasSignalled = run.block(for: "a condition", on: resource, deadline: deadline) {
      !self.waiting.contains { $0 === thread }
    }
    if !wasSignalled {
      run.scheduler.use(resource, .change)
      waiting.removeFirst(of: thread)
    }
    lock.take()
    return wasSignalled
  }

  func wake(all: Bool) {
    Run.current.step("signals", on: resource)
    waiting = all ? [] : Array(waiting.dropFirst())
  }
}

extension StandIn {
  open class NSCondition: Lock, @unchecked Sendable {
    private let waiters = Waiters()

    open func wait() { waiters.wait(releasing: exclusion) }
    open func signal() { waiters.wake(all: false) }
    open func broadcast() { waiters.wake(all: true) }

    @discardableResult open func wait(until limit: Date) -> Bool {
      waiters.wait(releasing: exclusion, deadline: limit.deadline)
    }
  }

  /// Unlike the other locks, it may be unlocked by another thread than the one that locked it.
  open class NSConditionLock: NSLocking, Unwatched, @unchecked Sendable {
    public var name: String?
    private let resource = Resource()
    private var value: Int
    private var isHeld: Bool = false

    public init(condition: Int = 0) {
      value = condition
    }

    open var condition: Int {
      Run.current.step("reads the condition", on: resource, .look)
      return value
    }

    open func lock() { _ = take(when: nil, before: .distantFuture) }
    open func lock(before limit: Date) -> Bool { take(when: nil, before: limit) }
    open func lock(whenCondition wanted: Int) { _ = take(when: wanted, before: .distantFuture) }
    open func lock(whenCondition wanted: Int, before limit: Date) -> Bool {
      take(when: wanted, before: limit)
    }
    open func `try`() -> Bool { take(when: nil, before: .distantPast) }
    open func tryLock(whenCondition wanted: Int) -> Bool {
      take(when: wanted, before: .distantPast)
    }
    open func unlock() { unlock(withCondition: value) }

    open func unlock(withCondition new: Int) {
      let run = Run.current
      run.step("unlocks", on: resource)
      if new != value { run.progress() }
      value = new
      isHeld = false
    }

    private func take(when wanted: Int?, before limit: Date) -> Bool {
      let isTaken = Run.current.wait(
        for: "a lock", on: resource, kind: .lock, deadline: limit.deadline
      ) {
        !self.isHeld && wanted ?? self.value == self.value
      }
      if isTaken { isHeld = true }
      return isTaken
    }
  }
}
