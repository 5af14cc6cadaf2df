import CheckKit
import Foundation

@testable import protocol Exercise11.Delivery
@testable import enum Exercise11.Receipt

/// A delivery with the flaw `finishesUnstarted`, which the library's base class can't have.
final class Hasty: Operation, Delivery, @unchecked Sendable {
  private let inner: Suspect
  private let machine: Machine
  private let progress = Locked((hasStarted: false, isHasty: false, hasEnded: false))

  init(_ inner: Suspect, on machine: Machine) {
    self.inner = inner
    self.machine = machine
  }

  var receipt: Receipt? { inner.receipt }
  override var isAsynchronous: Bool { true }
  override var isExecuting: Bool { progress.update { $0.hasStarted && !$0.hasEnded } }
  override var isFinished: Bool { progress.update { $0.hasStarted ? $0.hasEnded : $0.isHasty } }

  override func start() {
    willChangeValue(forKey: "isExecuting")
    progress.update { $0.hasStarted = true }
    didChangeValue(forKey: "isExecuting")
    inner.onFinish { [self] in
      for key in ["isExecuting", "isFinished"] { willChangeValue(forKey: key) }
      progress.update { $0.hasEnded = true }
      for key in ["isFinished", "isExecuting"] { didChangeValue(forKey: key) }
    }
    inner.start()
  }

  override func cancel() {
    super.cancel()
    inner.cancel()
    machine.postpone { self.progress.update { $0.isHasty = true } }
  }
}
