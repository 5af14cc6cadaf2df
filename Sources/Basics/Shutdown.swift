import Foundation

/// Ends the process without leaving a child, a scratch folder or a changed terminal behind.
package enum Shutdown {
  private static let lock = NSRecursiveLock()
  private static let cleanUps = Locked<[(id: UUID, run: @Sendable () -> Void)]>([])

  /// Makes Ctrl-C, and the other signals that ask a program to end, call ``exit(status:)``.
  package static func handleInterruptions() {
    for number in [SIGINT, SIGTERM, SIGHUP, SIGQUIT] {
      signal(number, SIG_IGN)
      let queue = DispatchQueue(label: "interruption")
      let source = DispatchSource.makeSignalSource(signal: number, queue: queue)
      source.setEventHandler { @Sendable in exit(status: 128 + number) }
      source.resume()
      _ = Unmanaged.passRetained(source as AnyObject)
    }
    signal(SIGPIPE, SIG_IGN)
  }

  /// Keeps a shutdown waiting until `body` has returned. Once one has begun, this never returns.
  package static func postponed<Result>(_ body: () throws -> Result) rethrows -> Result {
    try lock.withLock(body)
  }

  /// Registers a clean-up, and returns a function that runs it early and takes it off the list.
  @discardableResult
  package static func add(_ cleanUp: @escaping @Sendable () -> Void) -> @Sendable () -> Void {
    let id = UUID()
    cleanUps.update { $0.append((id, cleanUp)) }
    return {
      cleanUp()
      postponed { cleanUps.update { all in all.removeAll { $0.id == id } } }
    }
  }

  /// The latest clean-up comes first, so that a child is gone before its folder is removed.
  package static func exit(status: Int32) -> Never {
    lock.lock()
    for cleanUp in cleanUps.value.reversed() { cleanUp.run() }
    _exit(status)
  }
}
