import Foundation

/// The threads that wait for a signal. A signal may wake any of them, and in some schedules a wait
/// ends without one.
final class Waiters {
  private let resource = Resource(ordersMemory: false)
  /// How many waits have begun, and how many of them are still going on.
  private var arrivals: Int = 0
  private var waiting: Int = 0
  /// One for each signal that has yet to wake a thread: how many waits had begun by then. It goes
  /// to whichever of those runs first.
  private var signals: [Int] = []

  /// Returns false if the deadline came first.
  @discardableResult
  func wait(releasing lock: Exclusion, deadline: Nanoseconds? = nil) -> Bool {
    let run = Run.current
    run.step("begins to wait", on: resource)
    defer { lock.take() }
    guard !wakesWithoutCause(in: run) else {
      lock.release()
      run.record("wakes without a signal", isNote: true)
      return true
    }
    let number = arrivals
    arrivals += 1
    waiting += 1
    lock.release()
    let wasSignalled = run.block(for: "a condition", on: resource, deadline: deadline, isIdle: true)
    {
      self.signals.contains { $0 > number }
    }
    if !wasSignalled { run.scheduler.use(resource, .change) }
    waiting -= 1
    if let index = signals.firstIndex(where: { $0 > number }) { signals.remove(at: index) }
    return wasSignalled
  }

  func wake(all: Bool) {
    Run.current.step("signals", on: resource)
    let unwoken = waiting - signals.count
    signals += repeatElement(arrivals, count: all ? unwoken : min(1, unwoken))
  }

  /// Every other wait does, so a loop around it still gets to sleep. A scenario's own waits don't.
  private func wakesWithoutCause(in run: Run) -> Bool {
    guard run.running.trail.quietness == 0 else { return false }
    run.world.hasWaitedForCondition = true
    guard run.schedule.wakesWithoutCause else { return false }
    run.running.context.wasWokenWithoutCause.toggle()
    return run.running.context.wasWokenWithoutCause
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
  open class NSConditionLock: StandInObject, NSLocking, Unwatched, @unchecked Sendable {
    open var name: String?
    private let resource = Resource()
    private var value: Int
    private var isHeld: Bool = false

    public init(condition: Int) {
      value = condition
      super.init()
    }

    public override convenience init() { self.init(condition: 0) }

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
      run.letOthersLook()
    }

    private func take(when wanted: Int?, before limit: Date) -> Bool {
      let isTaken = Run.current.wait(
        for: "a lock", on: resource, kind: .lock, deadline: limit.deadline, isIdle: wanted != nil
      ) {
        !self.isHeld && wanted ?? self.value == self.value
      }
      if isTaken { isHeld = true }
      return isTaken
    }
  }
}
