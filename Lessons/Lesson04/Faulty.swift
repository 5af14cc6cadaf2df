import AsyncOperations
import Foundation

/// The wrong base class.
final class PlainSum: Operation, Sum, @unchecked Sendable {
  private let ask: Question
  private(set) var result: Int?

  init(_ lhs: Int, _ rhs: Int, on calculator: any Calculator) {
    ask = { calculator.add(lhs, rhs, reply: $0) }
  }

  override func main() {
    ask { sum in self.result = sum }
  }
}

/// Never calls `finish()`.
final class ForgetfulSum: AsyncOperation, Sum, @unchecked Sendable {
  private let ask: Question
  private(set) var result: Int?

  init(_ lhs: Int, _ rhs: Int, on calculator: any Calculator) {
    ask = { calculator.add(lhs, rhs, reply: $0) }
  }

  override func main() {
    ask { sum in self.result = sum }
  }
}

/// Calls `finish()` one line too early.
final class HastySum: AsyncOperation, Sum, @unchecked Sendable {
  private let ask: Question
  private(set) var result: Int?
  /// Stands for the system giving the processor to another thread.
  var interruption: @Sendable () -> Void = {}

  init(_ lhs: Int, _ rhs: Int, on calculator: any Calculator) {
    ask = { calculator.add(lhs, rhs, reply: $0) }
  }

  override func main() {
    ask { sum in
      self.finish()
      self.interruption()
      self.result = sum
    }
  }
}

private typealias Question = (_ reply: @escaping @Sendable (Int) -> Void) -> Void
