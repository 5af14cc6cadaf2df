import Basics
import Foundation

/// A machine that refuses threads makes a right answer look as if it hangs.
package func requireThreads() throws {
  // A dozen checks run at once, each with Dispatch's threads and a few of its own.
  let needed = 128
  let gate = DispatchSemaphore(value: 0)
  let started = (0..<needed).prefix { _ in startSystemThread(stackSize: 1 << 17) { gate.wait() } }
  for _ in started { gate.signal() }
  if started.count < needed { throw CourseError.outOfThreads }
}

extension CourseError {
  package static let outOfThreads = CourseError(
    "This machine allows too few threads for the checks. Close other programs, or raise the limit "
      + "that `ulimit -u` shows, and try again.", isTemporary: true)
}
