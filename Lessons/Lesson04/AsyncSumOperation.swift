import AsyncOperations

/// A calculator that takes its time, and answers on another thread.
protocol Calculator: Sendable {
  func add(_ lhs: Int, _ rhs: Int, reply: @escaping @Sendable (Int) -> Void)
}

final class AsyncSumOperation: AsyncOperation, Sum, @unchecked Sendable {
  let lhs: Int
  let rhs: Int
  private let calculator: any Calculator
  private(set) var result: Int?

  init(_ lhs: Int, _ rhs: Int, on calculator: any Calculator) {
    (self.lhs, self.rhs, self.calculator) = (lhs, rhs, calculator)
  }

  override func main() {
    calculator.add(lhs, rhs) { sum in
      self.result = sum
      self.finish()
    }
  }
}
