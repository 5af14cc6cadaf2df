import AsyncOperations
import Foundation

final class ClosureOperation: AsyncOperation, @unchecked Sendable {
  typealias Work = @Sendable (_ done: @escaping @Sendable () -> Void) -> Void

  init(queue: DispatchQueue?, work: @escaping Work) {
    // TODO: Keep both, in such a way that you can let go of the closure later.
    super.init()
  }

  // TODO: Override main().
}
