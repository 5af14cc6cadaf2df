import AsyncOperations
import Foundation

final class ClosureOperation: AsyncOperation, @unchecked Sendable {
  typealias Work = @Sendable (_ done: @escaping @Sendable () -> Void) -> Void

  private let queue: DispatchQueue?
  // No lock: only `run()` touches it, and that happens once.
  private var work: Work?

  init(queue: DispatchQueue?, work: @escaping Work) {
    self.queue = queue
    self.work = work
    super.init()
  }

  override func main() {
    guard let queue else { return run() }
    queue.async { self.run() }
  }

  private func run() {
    let work = self.work
    // What the closure captured may well own this operation.
    self.work = nil
    // The library looked before `main()`, but the wait for `queue` can be long.
    guard !isCancelled else { return finish() }
    work? { self.finish() }
  }
}
