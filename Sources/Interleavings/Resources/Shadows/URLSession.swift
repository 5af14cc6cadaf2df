import Foundation
import Interleavings

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

/// Makes data tasks, and those uploads and downloads that have a completion handler.
public final class URLSession: ComparedByIdentity, @unchecked Sendable {
  public typealias Handler = @Sendable (Data?, URLResponse?, (any Error)?) -> Void
  public typealias FileHandler = @Sendable (URL?, URLResponse?, (any Error)?) -> Void
  public enum ResponseDisposition: Sendable { case cancel, allow }

  public static let shared = URLSession(configuration: .default)

  public let configuration: URLSessionConfiguration
  public let delegate: (any URLSessionDelegate)?
  public let delegateQueue: OperationQueue
  private let tasks = Mutex<(open: [URLSessionTask], made: Int, isValid: Bool)>(([], 0, true))

  public init(
    configuration: URLSessionConfiguration, delegate: (any URLSessionDelegate)? = nil,
    delegateQueue: OperationQueue? = nil
  ) {
    self.configuration = configuration
    self.delegate = delegate
    self.delegateQueue = delegateQueue ?? .serial(named: "session")
  }

  public func dataTask(with url: URL) -> URLSessionDataTask { dataTask(with: URLRequest(url: url)) }
  public func dataTask(with request: URLRequest) -> URLSessionDataTask { makeTask(request, nil) }

  @preconcurrency public func dataTask(with url: URL, completionHandler: @escaping Handler)
    -> URLSessionDataTask
  {
    makeTask(URLRequest(url: url), completionHandler)
  }

  @preconcurrency public func dataTask(
    with request: URLRequest, completionHandler: @escaping Handler
  )
    -> URLSessionDataTask
  {
    makeTask(request, completionHandler)
  }

  @preconcurrency public func uploadTask(
    with request: URLRequest, from body: Data?, completionHandler: @escaping Handler
  ) -> URLSessionUploadTask {
    makeTask(request, completionHandler)
  }

  @preconcurrency public func downloadTask(with url: URL, completionHandler: @escaping FileHandler)
    -> URLSessionDownloadTask
  {
    downloadTask(with: URLRequest(url: url), completionHandler: completionHandler)
  }

  @preconcurrency public func downloadTask(
    with request: URLRequest, completionHandler: @escaping FileHandler
  ) -> URLSessionDownloadTask {
    let name = "download-\(getpid())-\(tasks.withLock { $0.made })"
    let file = FileManager.default.temporaryDirectory.appendingPathComponent(name)
    return makeTask(request) { data, response, error in
      defer { try? FileManager.default.removeItem(at: file) }
      completionHandler((try? data?.write(to: file)).map { file }, response, error)
    }
  }

  public func data(from url: URL) async throws -> (Data, URLResponse) {
    try await data(for: URLRequest(url: url))
  }

  public func data(for request: URLRequest) async throws -> (Data, URLResponse) {
    let (replies, reply) = AsyncThrowingStream<(Data, URLResponse), any Error>.makeStream()
    let task = makeTask(request) { data, response, error in
      if let data, let response { reply.yield((data, response)) }
      reply.finish(throwing: error)
    }
    task.resume()
    for try await result in replies { return result }
    task.cancel()
    throw URLError(.cancelled)
  }

  public func finishTasksAndInvalidate() { tasks.withLock { $0.isValid = false } }

  public func invalidateAndCancel() {
    guard self !== Self.shared else { return }
    finishTasksAndInvalidate()
    for task in tasks.withLock({ $0.open }) { task.cancel() }
  }

  public func getAllTasks(completionHandler: @escaping @Sendable ([URLSessionTask]) -> Void) {
    let open = tasks.withLock { $0.open }
    delegateQueue.addOperation { completionHandler(open) }
  }

  func forget(_ task: URLSessionTask) { tasks.withLock { $0.open.removeAll { $0 === task } } }

  private func makeTask(_ request: URLRequest, _ handler: Handler?) -> URLSessionDataTask {
    tasks.withLock { tasks in
      precondition(tasks.isValid || self === Self.shared, "The session has been invalidated.")
      tasks.made += 1
      let task = URLSessionDataTask(request, in: self, number: tasks.made, handler: handler)
      tasks.open.append(task)
      return task
    }
  }
}

public final class URLSessionConfiguration: @unchecked Sendable {
  public static var `default`: URLSessionConfiguration { URLSessionConfiguration() }
  public static var ephemeral: URLSessionConfiguration { URLSessionConfiguration() }

  public var protocolClasses: [AnyClass]?
  public var timeoutIntervalForRequest: TimeInterval = 60
  public var timeoutIntervalForResource: TimeInterval = 604_800
  public var httpMaximumConnectionsPerHost: Int = 6
  public var httpAdditionalHeaders: [AnyHashable: Any]?
  public var requestCachePolicy: URLRequest.CachePolicy = .useProtocolCachePolicy
  public var urlCache: URLCache?
}

public protocol URLSessionDelegate: AnyObject, Sendable {}

public protocol URLSessionTaskDelegate: URLSessionDelegate {
  func urlSession(_ session: URLSession, task: URLSessionTask, didCompleteWithError: (any Error)?)
}

public protocol URLSessionDataDelegate: URLSessionTaskDelegate {
  func urlSession(_ session: URLSession, dataTask: URLSessionDataTask, didReceive data: Data)
  func urlSession(
    _ session: URLSession, dataTask: URLSessionDataTask, didReceive response: URLResponse,
    completionHandler: @escaping @Sendable (URLSession.ResponseDisposition) -> Void)
}

extension URLSessionTaskDelegate {
  public func urlSession(_: URLSession, task: URLSessionTask, didCompleteWithError: (any Error)?) {}
}

extension URLSessionDataDelegate {
  public func urlSession(_: URLSession, dataTask: URLSessionDataTask, didReceive data: Data) {}

  public func urlSession(
    _: URLSession, dataTask: URLSessionDataTask, didReceive response: URLResponse,
    completionHandler: @escaping @Sendable (URLSession.ResponseDisposition) -> Void
  ) {
    completionHandler(.allow)
  }
}
