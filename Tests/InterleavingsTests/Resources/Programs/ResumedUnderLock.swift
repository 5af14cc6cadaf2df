// deadlock: cancel() holds the task and wants the lock, and resume() the other way round.

import Foundation

private final class Gate: @unchecked Sendable {
  private let lock = NSLock()
  private var waiter: CheckedContinuation<Void, Never>?
  private var isOpen: Bool = false

  func pass() async {
    await withTaskCancellationHandler {
      await withCheckedContinuation { continuation in
        let mayPass = lock.withLock {
          if !isOpen { waiter = continuation }
          return isOpen
        }
        if mayPass { continuation.resume() }
      }
    } onCancel: {
      open()
    }
  }

  func open() {
    lock.lock()
    isOpen = true
    let waiting = waiter
    waiter = nil
    #if FIXED
      lock.unlock()
    #else
      defer { lock.unlock() }
    #endif
    waiting?.resume()
  }
}

func scenario() async {
  let gate = Gate()
  let task = Task { await gate.pass() }
  Task { gate.open() }
  task.cancel()
  await task.value
}
