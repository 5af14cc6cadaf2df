import AsyncOperations
import Foundation

final class PagingOperation: AsyncOperation, @unchecked Sendable {
  private let fetchPage: @Sendable (Int) async throws -> [String]
  private(set) var items: [String] = []
  private(set) var error: (any Error)?

  init(fetchPage: @escaping @Sendable (Int) async throws -> [String]) {
    self.fetchPage = fetchPage
    super.init()
  }

  // TODO: Override main(). Fetch page after page in a task, and finish when that task ends.
}
