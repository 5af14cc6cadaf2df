import AsyncOperations
import Foundation

/// As most tutorials write it: no lock, a weak `self`, and `state` in place of `finish()`.
final class AsyncSumOperation: AsyncOperation, @unchecked Sendable {
  private let ask: (@escaping @Sendable (Int) -> Void) -> Void
  var result: Int?

  init(
    lhs: Int, rhs: Int,
    adder: @escaping @Sendable (Int, Int, @escaping @Sendable (Int) -> Void) -> Void
  ) {
    ask = { adder(lhs, rhs, $0) }
  }

  override func main() {
    ask { [weak self] in
      self?.result = $0
      self?.state = .finished
    }
  }
}
