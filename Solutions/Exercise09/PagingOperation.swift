import AsyncOperations
import Foundation

final class PagingOperation: AsyncOperation, @unchecked Sendable {
  private let fetchPage: @Sendable (Int) async throws -> [String]
  // Written by one task before `finish()`, and meant to be read only after it.
  private(set) var items: [String] = []
  private(set) var error: (any Error)?

  init(fetchPage: @escaping @Sendable (Int) async throws -> [String]) {
    self.fetchPage = fetchPage
    super.init()
  }

  override func main() {
    let task = Task {
      do {
        try await fetchAll()
      } catch {
        // Cancelled work throws all sorts of things, so ask the operation and not the error.
        if !isCancelled { self.error = error }
      }
      finish()
    }
    onCancel { task.cancel() }
  }

  private func fetchAll() async throws {
    for number in 1... {
      try Task.checkCancellation()
      let page = try await fetchPage(number)
      if page.isEmpty { return }
      items += page
    }
  }
}
