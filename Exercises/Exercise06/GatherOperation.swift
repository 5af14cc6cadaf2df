import AsyncOperations
import Foundation

final class GatherOperation: AsyncOperation, @unchecked Sendable {
  typealias Job = @Sendable (_ done: @escaping @Sendable () -> Void) -> Void

  private let jobs: [Job]

  init(jobs: [Job]) {
    self.jobs = jobs
    super.init()
  }

  override func main() {
    // TODO: Start every job, and finish when each of them has called its own `done`.
  }
}
