import Basics
import Foundation

/// A real thread that carries one virtual thread after another: starting a thread costs more than a
/// whole schedule. Only one carrier is awake at a time, so nothing in a run needs a lock.
final class Carrier: @unchecked Sendable {
  private let turn = DispatchSemaphore(value: 0)
  private var job: (() -> Void)?
  private(set) var thread: pthread_t?
  private var mustExit: Bool = false

  nonisolated(unsafe) private static var idle: [Carrier] = []
  private static let exited = DispatchSemaphore(value: 0)

  static func take() -> Carrier { idle.popLast() ?? Carrier() }

  private init() {
    let core = Platform.sharedCore
    let hasStarted = startSystemThread { [self] in
      Platform.keepCurrentThread(on: core)
      Traps.prepareThread()
      thread = pthread_self()
      while true {
        sleep()
        job.take()?()
      }
    }
    guard !hasStarted else { return }
    Explorer.send(.outOfThreads)
    fatalError("The system allows no more threads.")
  }

  var isCurrent: Bool { thread.map { pthread_equal($0, pthread_self()) != 0 } ?? false }

  func begin(_ job: @escaping () -> Void) {
    self.job = job
    wake()
  }

  func giveBack() { Self.idle.append(self) }
  func wake() { turn.signal() }

  func sleep() {
    turn.wait()
    guard mustExit else { return }
    Traps.leaveThread()
    Self.exited.signal()
    pthread_exit(nil)
  }

  /// Ends a thread that sleeps in the middle of its work. Swift can't unwind its stack, so what
  /// that work holds is never released.
  func abandon() {
    mustExit = true
    wake()
    Self.exited.wait()
  }
}
