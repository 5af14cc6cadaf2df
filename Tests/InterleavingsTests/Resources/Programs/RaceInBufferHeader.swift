// data-race: Two threads change the header of a ManagedBuffer.

import Foundation

func scenario() {
  nonisolated(unsafe) let buffer = ManagedBuffer<Int, Int>.create(minimumCapacity: 1) { _ in 0 }
  buffer.withUnsafeMutablePointerToElements { $0.initialize(to: 0) }
  let lock = NSLock()
  DispatchQueue.concurrentPerform(iterations: 2) { _ in
    #if FIXED
      lock.lock()
      defer { lock.unlock() }
    #endif
    buffer.header += 1
  }
  withExtendedLifetime(lock) {}
}
