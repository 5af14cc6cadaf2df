import Foundation

extension StandIn {
  /// The C library's locks, conditions and semaphores, which are known only by their addresses.
  /// The results are those of the pthread functions.
  package enum CLocks {
    package static func makeLock(_ address: UnsafeRawPointer, isRecursive: Bool = false) -> Int32 {
      Run.current.world.locks[UInt(bitPattern: address)] = nil
      _ = object(at: address, or: Exclusion(isRecursive: isRecursive))
      return 0
    }

    package static func lock(_ address: UnsafeRawPointer, toRead: Bool = false) -> Int32 {
      exclusion(at: address).take(toRead: toRead)
      return 0
    }

    package static func tryLock(_ address: UnsafeRawPointer, toRead: Bool = false) -> Int32 {
      exclusion(at: address).tryToTake(toRead: toRead) ? 0 : EBUSY
    }

    package static func unlock(_ address: UnsafeRawPointer) -> Int32 {
      exclusion(at: address).release()
      return 0
    }

    package static func wait(
      _ condition: UnsafeRawPointer, releasing lock: UnsafeRawPointer, until limit: timespec? = nil
    ) -> Int32 {
      let waiters = object(at: condition, or: Waiters())
      return waiters.wait(releasing: exclusion(at: lock), deadline: limit?.deadline) ? 0 : ETIMEDOUT
    }

    package static func wake(_ condition: UnsafeRawPointer, all: Bool) -> Int32 {
      object(at: condition, or: Waiters()).wake(all: all)
      return 0
    }

    /// - Parameter value: If given, the semaphore is made afresh.
    package static func semaphore(_ address: UnsafeRawPointer, value: Int? = nil)
      -> DispatchSemaphore
    {
      if value != nil { Run.current.world.locks[UInt(bitPattern: address)] = nil }
      let semaphore = object(at: address, or: DispatchSemaphore(value: value ?? 0))
      semaphore.mayBeFreedInUse = true
      return semaphore
    }

    /// Returns a number for `join`.
    package static func startThread(_ body: @escaping () -> UnsafeMutableRawPointer?) -> UInt {
      let run = Run.current
      let thread = CThread()
      run.thread(run.world.name("thread")) {
        thread.result = body()
        thread.hasEnded.raise("ends")
      }
      let number = handle(of: run.scheduler.threads.count - 1)
      run.world.locks[number] = thread
      return number
    }

    package static var currentThread: UInt { handle(of: Run.current.threadIdentity) }

    /// Odd, so that it is the address of nothing.
    private static func handle(of identity: Int) -> UInt { UInt(bitPattern: 2 * identity + 3) }

    package static func join(_ number: UInt) -> UnsafeMutableRawPointer? {
      let run = Run.current
      guard let thread = run.world.locks[number] as? CThread else { return nil }
      run.block(for: "a thread", on: thread.hasEnded.resource) { thread.hasEnded.isRaised }
      return thread.result
    }

    /// The lock that `objc_sync_enter` takes.
    package static func monitor(of owner: AnyObject) -> NSRecursiveLock {
      object(at: Unmanaged.passUnretained(owner).toOpaque(), or: NSRecursiveLock())
    }

    private final class CThread {
      let hasEnded = Flag()
      var result: UnsafeMutableRawPointer?
    }

    private static func exclusion(at address: UnsafeRawPointer) -> Exclusion {
      object(at: address, or: Exclusion())
    }

    private static func object<Object: AnyObject>(
      at address: UnsafeRawPointer, or new: @autoclosure () -> Object
    ) -> Object {
      let key = UInt(bitPattern: address)
      if let (range, field) = Run.current.running.context.lastField.take(), range.contains(key) {
        Run.current.world.lockFields.insert(.init(address: range.lowerBound, field: field))
      }
      let object = Run.current.world.locks[key] as? Object ?? new()
      Run.current.world.locks[key] = object
      return object
    }
  }
}
