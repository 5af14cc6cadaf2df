import Foundation

/// A small HTTP server on a free loopback port. It draws its own pictures and can fail on purpose.
///
/// It keeps a log, so a lesson or check can judge a client by what the server saw.
public final class PictureServer: @unchecked Sendable {
  /// Gets a request's route and its head, and returns an answer to send in place of the usual one.
  package typealias Refusal = @Sendable (Route, String) -> (status: Int, headers: [String: String])?

  private let port: UInt16
  private let size: (width: Int, height: Int)
  private let onRequest: @Sendable (Route) -> Void
  private let condition = NSCondition()
  private var log: [Request] = []
  private var released: Set<Route> = []
  private var files: [Int: Data] = [:]
  private var isStopped: Bool = false
  private var refusal: Refusal?

  /// Starts the server. It runs until ``stop()``.
  /// - Parameter onRequest: Called as each request arrives, before it is logged or answered.
  public init(
    pictureWidth: Int = 480, pictureHeight: Int = 320,
    onRequest: @escaping @Sendable (Route) -> Void = { _ in }
  ) throws {
    self.onRequest = onRequest
    Platform.bypassProxy
    let listener = try Socket.listening()
    port = listener.port
    size = (pictureWidth, pictureHeight)
    // The server uses its own threads, because each held request would block one of Dispatch's.
    Thread.detachNewThread { [self] in
      while !condition.withLock({ isStopped }) {
        guard let client = listener.socket.nextClient() else { continue }
        Thread.detachNewThread { self.serve(client) }
      }
    }
  }

  /// Every request so far, in order of arrival.
  public var requests: [Request] { condition.withLock { log } }

  public func url(_ route: Route) -> URL {
    URL(string: "http://127.0.0.1:\(port)\(route.path)")!
  }

  /// The picture that the routes with this number serve.
  public func picture(_ number: Int) -> Picture {
    Picture.town(number, width: size.width, height: size.height)
  }

  /// The bytes that the routes with this number serve.
  public func file(_ number: Int) -> Data {
    if let file = condition.withLock({ files[number] }) { return file }
    let file = picture(number).png
    change { files[number] = file }
    return file
  }

  /// Answers the requests for a held route, those waiting now and those still to come.
  public func release(_ route: Route) {
    change { _ = released.insert(route) }
  }

  /// Makes the server refuse some requests, as one with tokens and rate limits does.
  package func refuse(_ rule: @escaping Refusal) {
    change { refusal = rule }
  }

  /// Under the explorer, gives each held request its response, but not yet its body. A real client
  /// gets both together.
  public func sendHeadsOfHeldRequests() {}

  /// Stops listening and drops the requests that are held.
  /// - Parameter code: How they fail under the explorer. A real client sees a lost connection.
  public func stop(failingWith code: URLError.Code = .networkConnectionLost) {
    let wasRunning = change {
      defer { isStopped = true }
      return !isStopped
    }
    if wasRunning { Socket.wakeListener(port: port) }
  }

  private func serve(_ client: Socket) {
    defer { client.hangUp() }
    guard let head = readHead(from: client) else { return }
    let route = Route(path: String(head.split(separator: " ").dropFirst().first ?? ""))
    if let (status, headers) = condition.withLock({ refusal })?(route, head) {
      let fields = headers.map { name, value in "\(name): \(value)\r\n" }.joined()
      let end = "Content-Length: 0\r\nConnection: close\r\n\r\n"
      _ = client.send(Data("HTTP/1.1 \(status) Error\r\n\(fields)\(end)".utf8))
      return
    }
    onRequest(route)
    let entry = change {
      log.append(Request(route: route))
      return log.count - 1
    }
    // A client sends nothing after its request, so this read ends when it closes the connection.
    Thread.detachNewThread {
      while !client.receive().isEmpty {}
      self.change { if self.log[entry].status == .open { self.log[entry].status = .abandoned } }
    }
    if case .held = route {
      let mayAnswer = condition.withLock {
        while !isStopped, !released.contains(route), log[entry].status == .open { condition.wait() }
        return !isStopped && log[entry].status == .open
      }
      guard mayAnswer else { return }
    }
    answer(route, entry: entry, to: client)
  }

  private func answer(_ route: Route, entry: Int, to client: Socket) {
    let (status, type, body) = content(of: route)
    var pieces = [body]
    var connection = "close"
    if case .cut = route {
      pieces = [body.prefix(body.count / 2)]
      // After "close", a client may take the end of the connection for the end of the body.
      connection = "keep-alive"
    } else if case .slow = route {
      let ends = (0...10).map { tenths in body.count * tenths / 10 }
      pieces = zip(ends, ends.dropFirst()).map { start, end in body[start..<end] }
    }
    let head = """
      HTTP/1.1 \(status) \(status < 300 ? "OK" : "Error")\r
      Content-Type: \(type)\r
      Content-Length: \(body.count)\r
      Cache-Control: no-store\r
      Connection: \(connection)\r
      \r

      """
    guard client.send(Data(head.utf8)) else { return }
    for (index, piece) in pieces.enumerated() {
      if pieces.count > 1 { Thread.sleep(forTimeInterval: 0.05) }
      // The log is updated first, so it is already complete when the client has its reply.
      let isOpen = change {
        guard log[entry].status == .open else { return false }
        log[entry].bytesSent += piece.count
        if index == pieces.count - 1 { log[entry].status = .answered }
        return true
      }
      guard isOpen, client.send(piece) else { return }
    }
  }

  private func readHead(from client: Socket) -> String? {
    var head = ""
    while !head.contains("\r\n\r\n") {
      let bytes = client.receive()
      guard !bytes.isEmpty, head.utf8.count < 65_536 else { return nil }
      head += String(decoding: bytes, as: UTF8.self)
    }
    return head
  }

  private func change<Result>(_ body: () -> Result) -> Result {
    condition.withLock {
      defer { condition.broadcast() }
      return body()
    }
  }
}
