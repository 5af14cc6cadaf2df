import AsyncOperations
import Foundation

final class AsyncSumOperation: AsyncOperation, @unchecked Sendable {
  private(set) var result: Int?

  init(
    lhs: Int, rhs: Int,
    adder: @escaping @Sendable (Int, Int, @escaping @Sendable (Int) -> Void) -> Void
  ) {
    // TODO: Keep the two numbers and the adder for later.
    super.init()
  }

  // TODO: Override main(). Ask the adder, and when it replies, store the result and finish.
}
