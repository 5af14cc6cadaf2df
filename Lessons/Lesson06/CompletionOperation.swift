import AsyncOperations
import Foundation

/// Slow work: it returns at once, and calls `done` later.
typealias Work = @Sendable (_ done: @escaping @Sendable () -> Void) -> Void

/// The library's class of this name, less what it does to release the closure and to notice a
/// late cancel.
final class CompletionOperation: AsyncOperation, @unchecked Sendable {
  private let queue: DispatchQueue?
  private let work: Work

  init(on queue: DispatchQueue? = nil, work: @escaping Work) {
    self.queue = queue
    self.work = work
  }

  override func main() {
    guard let queue else { return work { self.finish() } }
    queue.async { self.work { self.finish() } }
  }
}
