import Foundation

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

/// The server answered, but with a status outside 200 to 299.
public struct HTTPStatusError: LocalizedError, Equatable {
  /// The status, such as 404.
  public let status: Int
  /// The address that answered, after any redirects.
  public let url: URL?

  public var errorDescription: String? {
    "\(url?.absoluteString ?? "The server") answered with status \(status)."
  }
}

/// Fetches the body at an address. Cancelling the operation cancels the request.
///
/// It fails with `URLError` if there is no whole answer, and with ``HTTPStatusError`` if the answer
/// is something like a 404.
public final class DownloadOperation: ResultOperation<Data>, @unchecked Sendable {
  private let request: URLRequest
  private let session: URLSession
  // On Linux, `URLSession` traps if a task's handler returns while its `cancel()` is under way.
  private let cancelLock: NSLock = NSLock()
  private var hasReplied: Bool = false

  /// Creates an operation that makes `request` when its queue starts it.
  public init(_ request: URLRequest, session: URLSession = .shared) {
    self.request = request
    self.session = session
    super.init()
  }

  /// Creates an operation that fetches `url` when its queue starts it.
  public convenience init(_ url: URL, session: URLSession = .shared) {
    let timeout = session.configuration.timeoutIntervalForRequest
    self.init(URLRequest(url: url, timeoutInterval: timeout), session: session)
  }

  public override func main() {
    let task = session.dataTask(with: request) { data, response, error in
      self.cancelLock.withLock { self.hasReplied = true }
      self.finish(
        with: Outcome {
          if let error { throw error }
          if let http = response as? HTTPURLResponse, !(200..<300).contains(http.statusCode) {
            throw HTTPStatusError(status: http.statusCode, url: http.url)
          }
          return data ?? Data()
        })
    }
    task.resume()
    onCancel { self.cancelLock.withLock { if !self.hasReplied { task.cancel() } } }
  }
}
