import AsyncOperations
import Foundation

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

enum FetchError: Error, Equatable {
  case status(Int)
  case connection
  case cancelled
}

final class FetchOperation: AsyncOperation, @unchecked Sendable {
  private let url: URL
  private let session: URLSession
  // Written once before `finish()`, and meant to be read only after it.
  private(set) var result: Result<Data, FetchError>?

  init(url: URL, session: URLSession) {
    self.url = url
    self.session = session
    super.init()
  }

  override func main() {
    let task = session.dataTask(with: url) { data, response, error in
      // No branches here, so no path can miss either line.
      self.result = Self.judge(data, response, error)
      self.finish()
    }
    task.resume()
    // A cancelled task still calls its handler, which is what finishes the operation.
    onCancel { task.cancel() }
  }

  private static func judge(
    _ data: Data?, _ response: URLResponse?, _ error: (any Error)?
  ) -> Result<Data, FetchError> {
    if (error as? URLError)?.code == .cancelled { return .failure(.cancelled) }
    // Before the status, because a body that is cut short began with "200 OK".
    guard error == nil, let http = response as? HTTPURLResponse else {
      return .failure(.connection)
    }
    guard (200..<300).contains(http.statusCode) else { return .failure(.status(http.statusCode)) }
    return .success(data ?? Data())
  }
}
