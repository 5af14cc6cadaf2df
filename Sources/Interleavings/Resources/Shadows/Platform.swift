// swift-format-ignore-file: AlwaysUseLowerCamelCase, TypeNamesShouldBeCapitalized

// The C library's locks and threads. Their types are the real ones, and only give an address.

import Foundation

private typealias Locks = StandIn.CLocks
public typealias CMutex = UnsafeMutablePointer<pthread_mutex_t>
public typealias CReadWriteLock = UnsafeMutablePointer<pthread_rwlock_t>
public typealias CCondition = UnsafeMutablePointer<pthread_cond_t>

@discardableResult public func pthread_mutex_init(
  _ lock: CMutex, _ attributes: UnsafePointer<pthread_mutexattr_t>?
) -> Int32 {
  var type: Int32 = 0
  if let attributes { pthread_mutexattr_gettype(attributes, &type) }
  return Locks.makeLock(lock, isRecursive: type == PTHREAD_MUTEX_RECURSIVE)
}

@discardableResult public func pthread_mutex_lock(_ lock: CMutex) -> Int32 { Locks.lock(lock) }
@discardableResult public func pthread_mutex_unlock(_ lock: CMutex) -> Int32 { Locks.unlock(lock) }
@discardableResult public func pthread_mutex_destroy(_ lock: CMutex) -> Int32 { 0 }
public func pthread_mutex_trylock(_ lock: CMutex) -> Int32 { Locks.tryLock(lock) }

@discardableResult public func pthread_rwlock_rdlock(_ lock: CReadWriteLock) -> Int32 {
  Locks.lock(lock, toRead: true)
}
@discardableResult public func pthread_rwlock_wrlock(_ lock: CReadWriteLock) -> Int32 {
  Locks.lock(lock)
}
@discardableResult public func pthread_rwlock_unlock(_ lock: CReadWriteLock) -> Int32 {
  Locks.unlock(lock)
}
public func pthread_rwlock_trywrlock(_ lock: CReadWriteLock) -> Int32 { Locks.tryLock(lock) }
public func pthread_rwlock_tryrdlock(_ lock: CReadWriteLock) -> Int32 {
  Locks.tryLock(lock, toRead: true)
}

@discardableResult public func pthread_cond_wait(_ condition: CCondition, _ lock: CMutex) -> Int32 {
  Locks.wait(condition, releasing: lock)
}
@discardableResult public func pthread_cond_signal(_ condition: CCondition) -> Int32 {
  Locks.wake(condition, all: false)
}
@discardableResult public func pthread_cond_broadcast(_ condition: CCondition) -> Int32 {
  Locks.wake(condition, all: true)
}
@discardableResult public func pthread_cond_timedwait(
  _ condition: CCondition, _ lock: CMutex, _ limit: UnsafePointer<timespec>
) -> Int32 {
  Locks.wait(condition, releasing: lock, until: limit.pointee)
}

@discardableResult public func sched_yield() -> Int32 { usleep(0) }
public func exit(_ status: Int32) -> Never { StandIn.unsupported("exit()") }

public func os_unfair_lock_lock(_ lock: os_unfair_lock_t) { _ = Locks.lock(lock) }
public func os_unfair_lock_unlock(_ lock: os_unfair_lock_t) { _ = Locks.unlock(lock) }
public func os_unfair_lock_trylock(_ lock: os_unfair_lock_t) -> Bool { Locks.tryLock(lock) == 0 }

#if canImport(Darwin)
  @discardableResult public func pthread_create(
    _ thread: UnsafeMutablePointer<pthread_t?>!, _ attributes: UnsafePointer<pthread_attr_t>?,
    _ body: @convention(c) (UnsafeMutableRawPointer) -> UnsafeMutableRawPointer?,
    _ argument: UnsafeMutableRawPointer?
  ) -> Int32 {
    let start = unsafeBitCast(body, to: CThreadBody.self)
    thread.pointee = pthread_t(bitPattern: Locks.startThread { start(argument) })
    return 0
  }

  public func pthread_self() -> pthread_t { unsafeBitCast(Locks.currentThread, to: pthread_t.self) }

  private func number(of thread: pthread_t) -> UInt { UInt(bitPattern: thread) }
#else
  // Apple's lock, so that an app's code can be explored on Linux.
  public struct os_unfair_lock_s {
    private var word: UInt32 = 0
    public init() {}
  }
  public typealias os_unfair_lock = os_unfair_lock_s
  public typealias os_unfair_lock_t = UnsafeMutablePointer<os_unfair_lock_s>

  @discardableResult public func pthread_create(
    _ thread: UnsafeMutablePointer<pthread_t>, _ attributes: UnsafePointer<pthread_attr_t>?,
    _ body: CThreadBody, _ argument: UnsafeMutableRawPointer?
  ) -> Int32 {
    thread.pointee = Locks.startThread { body(argument) }
    return 0
  }

  public func pthread_self() -> pthread_t { Locks.currentThread }

  private func number(of thread: pthread_t) -> UInt { thread }

  public typealias CSemaphore = UnsafeMutablePointer<sem_t>

  @discardableResult public func sem_init(_ address: CSemaphore, _: Int32, _ value: UInt32) -> Int32
  {
    _ = Locks.semaphore(address, value: Int(value))
    return 0
  }

  @discardableResult public func sem_wait(_ address: CSemaphore) -> Int32 {
    Locks.semaphore(address).wait()
    return 0
  }

  @discardableResult public func sem_post(_ address: CSemaphore) -> Int32 {
    Int32(Locks.semaphore(address).signal())
  }

  public typealias CSpinLock = UnsafeMutablePointer<pthread_spinlock_t>
  @discardableResult public func pthread_spin_lock(_ lock: CSpinLock) -> Int32 { Locks.lock(lock) }
  @discardableResult public func pthread_spin_unlock(_ lock: CSpinLock) -> Int32 {
    Locks.unlock(lock)
  }
#endif

public typealias CThreadBody = @convention(c) (UnsafeMutableRawPointer?) -> UnsafeMutableRawPointer?

@discardableResult public func pthread_detach(_ thread: pthread_t) -> Int32 { 0 }

@discardableResult public func pthread_join(
  _ thread: pthread_t, _ result: UnsafeMutablePointer<UnsafeMutableRawPointer?>?
) -> Int32 {
  let returned = Locks.join(number(of: thread))
  result?.pointee = returned
  return 0
}
