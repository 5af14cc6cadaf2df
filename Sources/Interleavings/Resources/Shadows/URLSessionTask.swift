import Foundation
import Interleavings

#if canImport(FoundationNetworking)
  @_exported import FoundationNetworking
#endif

/// One request, as a server in the same program sees it. The scheduler orders its events.
public final class ExploredConnection: @unchecked Sendable {
  /// By port. A request that no server answers ends the exploration.
  public static var servers: [Int: (ExploredConnection) -> Void] = [:]
  /// Answers at every other port, if it is set.
  public static var otherServer: ((ExploredConnection) -> Void)?

  public let url: URL
  fileprivate let task: URLSessionTask

  fileprivate init(to url: URL, by task: URLSessionTask) {
    self.url = url
    self.task = task
  }

  /// Calls `handler` if the client gives up, or now if it has.
  public func onClose(_ handler: @escaping () -> Void) { task.whenCancelled(handler) }

  /// The headers come first, so a request that is cancelled after them has a response too.
  public func sendHead(status: Int) {
    let headers = [429, 503].contains(status) ? ["Retry-After": "0"] : nil
    let response = HTTPURLResponse(
      url: url, statusCode: status, httpVersion: nil, headerFields: headers)
    task.progress.withLock { if $0.state != .completed { $0.response = response } }
  }

  public func reply(status: Int, body: Data, isWhole: Bool = true) {
    sendHead(status: status)
    task.complete(body, isWhole ? nil : URLError(.networkConnectionLost))
  }

  public func drop(with code: URLError.Code = .networkConnectionLost) {
    task.complete(nil, URLError(code))
  }
}

public class URLSessionTask: ComparedByIdentity, @unchecked Sendable {
  public enum State: Sendable { case running, suspended, canceling, completed }

  fileprivate struct Progress {
    var state: State = .suspended
    /// Each needs a `resume()`. A task is made with one.
    var suspensions: Int = 1
    var hasBegun: Bool = false
    /// How the request ended while the task was suspended.
    var heldEnd: (body: Data?, error: URLError?)?
    var response: URLResponse?
    var error: (any Error)?
    var onCancel: (() -> Void)?
  }

  public let originalRequest: URLRequest?
  public var currentRequest: URLRequest? { originalRequest }
  public let taskIdentifier: Int
  public var taskDescription: String?
  public var priority: Float = 0.5
  public var delegate: (any URLSessionTaskDelegate)?
  private let session: URLSession
  private var handler: URLSession.Handler?
  fileprivate let progress = Mutex(Progress())

  init(_ request: URLRequest, in session: URLSession, number: Int, handler: URLSession.Handler?) {
    originalRequest = request
    taskIdentifier = number
    self.session = session
    self.handler = handler
  }

  public var state: State { progress.withLock { $0.state } }
  public var response: URLResponse? { progress.withLock { $0.response } }
  public var error: (any Error)? { progress.withLock { $0.error } }

  public func resume() {
    guard let request = originalRequest, let url = request.url else { return }
    guard let serve = ExploredConnection.servers[url.port ?? 0] ?? ExploredConnection.otherServer
    else {
      StandIn.unsupported("URLSession, and the explorer has no network")
    }
    let before: Progress? = progress.withLock { progress in
      guard progress.state == .suspended else { return nil }
      progress.suspensions -= 1
      guard progress.suspensions == 0 else { return nil }
      defer { (progress.state, progress.hasBegun, progress.heldEnd) = (.running, true, nil) }
      return progress
    }
    if let end = before?.heldEnd { complete(end.body, end.error) }
    guard before?.hasBegun == false else { return }
    for type in session.configuration.protocolClasses ?? [] {
      guard (type as? URLProtocol.Type)?.canInit(with: request) == true else { continue }
      StandIn.unsupported("a URLProtocol")
    }
    Run.current.mark(.workBegan, in: "a request")
    // The usual limit of a minute is taken as none, so that a scenario can hold a reply back.
    let limit = session.configuration.timeoutIntervalForRequest
    if limit < 60 {
      DispatchQueue.global().asyncAfter(deadline: .now() + limit) { [self] in
        complete(nil, URLError(.timedOut))
      }
    }
    StandIn.startThread("network") { serve(ExploredConnection(to: url, by: self)) }
  }

  public func suspend() {
    progress.withLock { progress in
      guard progress.state != .completed else { return }
      progress.state = .suspended
      progress.suspensions += 1
    }
  }

  public func cancel() { complete(nil, URLError(.cancelled)) }

  fileprivate func whenCancelled(_ handler: @escaping () -> Void) {
    let isOver = progress.withLock { progress in
      if progress.state != .completed { progress.onCancel = handler }
      return progress.state == .completed
    }
    if isOver { handler() }
  }

  /// Only the first call counts.
  fileprivate func complete(_ body: Data?, _ error: URLError?) {
    let before: Progress? = progress.withLock { progress in
      guard progress.state != .completed else { return nil }
      if progress.state == .suspended, error?.code != .cancelled {
        progress.heldEnd = progress.heldEnd ?? (body, error)
        return nil
      }
      defer { progress = Progress(state: .completed, response: progress.response, error: error) }
      return progress
    }
    guard let before else { return }
    let response = before.response
    Run.current.mark(.result, in: "a request")
    if error?.code == .cancelled { before.onCancel?() }
    session.delegateQueue.addOperation { [self] in
      defer { session.forget(self) }
      guard let handler = handler.take() else { return tellDelegate(response, body, error) }
      handler(error == nil ? body : nil, response, error)
    }
  }

  private func tellDelegate(_ response: URLResponse?, _ body: Data?, _ error: URLError?) {
    let delegate = delegate ?? session.delegate as? any URLSessionTaskDelegate
    guard let reader = delegate as? any URLSessionDataDelegate, let response, let body,
      let task = self as? URLSessionDataTask
    else { return delegate?.urlSession(session, task: self, didCompleteWithError: error) ?? () }
    reader.urlSession(session, dataTask: task, didReceive: response) { [session] choice in
      session.delegateQueue.addOperation {
        let pieces = [body.prefix(body.count / 2), body.dropFirst(body.count / 2)]
        for piece in pieces where choice == .allow && !piece.isEmpty {
          reader.urlSession(session, dataTask: task, didReceive: piece)
        }
        let error = choice == .allow ? error : URLError(.cancelled)
        reader.urlSession(session, task: task, didCompleteWithError: error)
      }
    }
  }
}

public final class URLSessionDataTask: URLSessionTask, @unchecked Sendable {}
public typealias URLSessionUploadTask = URLSessionDataTask
public typealias URLSessionDownloadTask = URLSessionDataTask
