/// The server as the explorer has it: with no sockets, so that the scheduler orders its replies.
public final class PictureServer: @unchecked Sendable {
  private static var lastPort: Int = 0

  private let port: Int
  private let size: (width: Int, height: Int)
  private let onRequest: @Sendable (Route) -> Void
  private let lock = NSLock()
  private var log: [Request] = []
  private var held: [(entry: Int, connection: ExploredConnection)] = []
  private var released: Set<Route> = []
  private var files: [Int: Data] = [:]
  private var isStopped: Bool = false
  private var failure: URLError.Code = .networkConnectionLost

  public init(
    pictureWidth: Int = 480, pictureHeight: Int = 320,
    onRequest: @escaping @Sendable (Route) -> Void = { _ in }
  ) throws {
    Self.lastPort += 1
    port = Self.lastPort
    size = (pictureWidth, pictureHeight)
    self.onRequest = onRequest
    ExploredConnection.servers[port] = serve
  }

  public var requests: [Request] { lock.withLock { log } }

  public func url(_ route: Route) -> URL { URL(string: "http://127.0.0.1:\(port)\(route.path)")! }

  public func picture(_ number: Int) -> Picture {
    Picture.town(number, width: size.width, height: size.height)
  }

  public func file(_ number: Int) -> Data {
    let file = files[number] ?? picture(number).png
    files[number] = file
    return file
  }

  public func release(_ route: Route) {
    lock.withLock { _ = released.insert(route) }
    StandIn.startThread("network", answerDue)
  }

  public func sendHeadsOfHeldRequests() {
    for (_, connection) in lock.withLock({ held }) { connection.sendHead(status: 200) }
  }

  public func stop(failingWith code: URLError.Code = .networkConnectionLost) {
    lock.withLock { (isStopped, failure) = (true, code) }
    StandIn.startThread("network", answerDue)
  }

  private func serve(_ connection: ExploredConnection) {
    let route = Route(path: connection.url.path)
    onRequest(route)
    let entry = lock.withLock {
      log.append(Request(route: route))
      held.append((log.count - 1, connection))
      return log.count - 1
    }
    connection.onClose { [self] in
      lock.withLock { if log[entry].status == .open { log[entry].status = .abandoned } }
    }
    answerDue()
  }

  private func answerDue() {
    while let reply = lock.withLock(takeReply) { reply() }
  }

  private func takeReply() -> (() -> Void)? {
    let index = held.firstIndex { waiting in
      guard case .held = log[waiting.entry].route else { return true }
      return isStopped || released.contains(log[waiting.entry].route)
    }
    guard let (entry, connection) = index.map({ held.remove(at: $0) }) else { return nil }
    guard !isStopped, log[entry].status == .open else {
      return { [failure] in connection.drop(with: failure) }
    }
    let route = log[entry].route
    var (status, _, body) = content(of: route)
    var isWhole = true
    if case .cut = route { isWhole = false }
    if !isWhole { body = body.prefix(body.count / 2) }
    log[entry].status = .answered
    log[entry].bytesSent = body.count
    return { connection.reply(status: status, body: body, isWhole: isWhole) }
  }
}
