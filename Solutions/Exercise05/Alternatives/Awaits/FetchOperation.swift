import AsyncOperations
import Foundation

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

enum FetchError: Error, Equatable {
  case cancelled, connection
  case status(Int)
}

/// Lets the handler resume a task, which stores the result.
final class FetchOperation: AsyncOperation, @unchecked Sendable {
  private let request: (url: URL, session: URLSession)
  private(set) var result: Result<Data, FetchError>?

  init(url: URL, session: URLSession) {
    request = (url, session)
  }

  override func main() {
    Task {
      result = await withCheckedContinuation(fetch)
      finish()
    }
  }

  private func fetch(for continuation: CheckedContinuation<Result<Data, FetchError>, Never>) {
    let task = request.session.dataTask(with: request.url) { body, response, error in
      switch (error, (response as? HTTPURLResponse)?.statusCode) {
      case (nil, .some(200...299)): continuation.resume(returning: .success(body ?? Data()))
      case (nil, let code?): continuation.resume(returning: .failure(.status(code)))
      default: continuation.resume(returning: .failure(self.isCancelled ? .cancelled : .connection))
      }
    }
    task.resume()
    onCancel { task.cancel() }
  }
}
