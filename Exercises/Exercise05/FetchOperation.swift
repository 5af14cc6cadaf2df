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
  private(set) var result: Result<Data, FetchError>?

  init(url: URL, session: URLSession) {
    self.url = url
    self.session = session
    super.init()
  }

  // TODO: Override main(). However the request ends, store a result and then finish.
}
