import Foundation

/// What every kind of lock is made of.
final class Exclusion {
  let resource = Resource()
  private let isRecursive: Bool
  private(set) var owner: VirtualThread?
  private var depth: Int = 0
  private var readers: [VirtualThread] = []
  /// Readers don't order each other, so only a writer learns from them.
  private let afterReaders = Resource()

  init(isRecursive: Bool = false) {
    self.isRecursive = isRecursive
  }

  @discardableResult
  func take(toRead: Bool = false, at place: Caller? = nil, deadline: Nanoseconds? = nil) -> Bool {
    let run = Run.current
    if isRecursive, owner === run.running {
      run.record("takes its lock again", at: place)
    } else {
      let use: Resource.Use = toRead ? .look : .take
      let isTaken = run.wait(
        for: "a lock", on: resource, use, kind: .lock, at: place, deadline: deadline
      ) {
        self.isFree(toRead: toRead)
      }
      guard isTaken else { return false }
    }
    enter(toRead: toRead, in: run)
    return true
  }

  func tryToTake(toRead: Bool = false, at place: Caller? = nil) -> Bool {
    let run = Run.current
    run.world.hasTriedLock = true
    run.step("tries the lock", on: resource, at: place)
    guard isFree(toRead: toRead) || isRecursive && owner === run.running else { return false }
    enter(toRead: toRead, in: run)
    return true
  }

  func release() {
    let run = Run.current
    let thread = run.running
    let isReader = readers.contains { $0 === thread }
    guard owner === thread || isReader else {
      run.trap("a lock is unlocked by a thread that doesn't hold it")
    }
    if depth <= 1, run.schedule.stopsAtUnlocks { run.pause(Wait(resource: resource)) }
    thread.context.guards -= 1
    if let index = thread.trail.locks.lastIndex(where: { $0.lock === self }) {
      thread.trail.locks.remove(at: index)
    }
    if owner === thread { depth -= 1 } else { readers.removeFirst(of: thread) }
    guard depth == 0 else { return }
    owner = nil
    run.scheduler.use(resource, isReader ? .look : .release)
    if isReader { run.scheduler.use(afterReaders, .publish) }
    // Its end tells its group, and the explorer can't stop it just before that.
    if thread.context.task?.isInGroup == true { run.pause() }
  }

  private func isFree(toRead: Bool) -> Bool { owner == nil && (toRead || readers.isEmpty) }

  private func enter(toRead: Bool, in run: Run) {
    run.running.context.guards += 1
    if run.log.isRecording { run.running.trail.locks.append((self, run.site())) }
    guard !toRead else { return readers.append(run.running) }
    run.scheduler.learn(from: afterReaders)
    owner = run.running
    depth += 1
  }
}

extension Array where Element: AnyObject {
  mutating func removeFirst(of element: Element) {
    if let index = firstIndex(where: { $0 === element }) { remove(at: index) }
  }
}

extension StandIn {
  public protocol NSLocking {
    func lock()
    func unlock()
  }

  /// What Foundation's locks have in common.
  open class Lock: NSLocking, ComparedByIdentity, Unwatched, @unchecked Sendable {
    public var name: String?
    lazy var exclusion = Exclusion(isRecursive: self is NSRecursiveLock)

    public init() {}

    open func lock() { exclusion.take() }
    open func unlock() { exclusion.release() }
    open func `try`() -> Bool { exclusion.tryToTake() }
    open func lock(before limit: Date) -> Bool { exclusion.take(deadline: limit.deadline) }

    public func withLock<Result>(
      file: StaticString = #filePath, line: UInt = #line, _ body: () throws -> Result
    ) rethrows -> Result {
      exclusion.take(at: Caller(file, line))
      defer { exclusion.release() }
      return try body()
    }
  }

  open class NSLock: Lock, @unchecked Sendable {}
  open class NSRecursiveLock: Lock, @unchecked Sendable {}

  public final class Mutex<Value: ~Copyable>: Unwatched, @unchecked Sendable {
    fileprivate let exclusion = Exclusion()
    private let value: Watched<Value>

    public init(_ value: consuming Value) {
      self.value = Watched(value)
    }

    public func withLock<Result: ~Copyable, Failure>(
      file: StaticString = #filePath, line: UInt = #line,
      _ body: (inout Value) throws(Failure) -> Result
    ) throws(Failure) -> Result {
      exclusion.take(at: Caller(file, line))
      defer { exclusion.release() }
      return try value.change(body)
    }

    public func withLockIfAvailable<Result, Failure>(
      file: StaticString = #filePath, line: UInt = #line,
      _ body: (inout Value) throws(Failure) -> Result
    ) throws(Failure) -> Result? {
      guard exclusion.tryToTake(at: Caller(file, line)) else { return nil }
      defer { exclusion.release() }
      return try value.change(body)
    }
  }

  public struct OSAllocatedUnfairLock<State>: Unwatched, @unchecked Sendable {
    public enum Ownership: Sendable { case owner, notOwner }

    private let mutex: Mutex<State>

    public init(initialState: State) { mutex = Mutex(initialState) }
    public init(uncheckedState: State) { mutex = Mutex(uncheckedState) }

    public func withLock<Result>(_ body: (inout State) throws -> Result) rethrows -> Result {
      try mutex.withLock(body)
    }

    public func withLockUnchecked<Result>(_ body: (inout State) throws -> Result) rethrows -> Result
    {
      try mutex.withLock(body)
    }

    public func withLockIfAvailable<Result>(_ body: (inout State) throws -> Result) rethrows
      -> Result?
    {
      try mutex.withLockIfAvailable(body)
    }

    public func precondition(_ ownership: Ownership) {
      let isOwner = mutex.exclusion.owner === Run.current.running
      if isOwner != (ownership == .owner) { Run.current.trap("a lock's precondition fails") }
    }
  }
}

extension StandIn.OSAllocatedUnfairLock where State == Void {
  public init() { self.init(initialState: ()) }
  public func lock() { mutex.exclusion.take() }
  public func unlock() { mutex.exclusion.release() }
  public func lockIfAvailable() -> Bool { mutex.exclusion.tryToTake() }

  public func withLock<Result>(_ body: () throws -> Result) rethrows -> Result {
    try mutex.withLock { _ in try body() }
  }

  public func withLockUnchecked<Result>(_ body: () throws -> Result) rethrows -> Result {
    try withLock(body)
  }

  public func withLockIfAvailable<Result>(_ body: () throws -> Result) rethrows -> Result? {
    try mutex.withLockIfAvailable { _ in try body() }
  }
}

extension StandIn.NSLocking {
  @_disfavoredOverload public func withLock<Result>(_ body: () throws -> Result) rethrows -> Result
  {
    lock()
    defer { unlock() }
    return try body()
  }
}
