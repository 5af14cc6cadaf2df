import CheckKit
import Foundation
import PictureKit

@testable import enum Exercise05.FetchError
@testable import class Exercise05.FetchOperation

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

enum FetchRule: CaseIterable { case arriving, status, connection, cancelling }

final class FetchStory: Story<FetchRule>, @unchecked Sendable {
  private let session = URLSession(configuration: .ephemeral)
  private var server: PictureServer?
  private var operation: FetchOperation?
  private let next = Follower()
  private var due: Result<Data, FetchError>?
  private var wasAbandoned: Bool = false

  override func begin() throws {
    let server = try PictureServer(pictureWidth: 4, pictureHeight: 3)
    let codes = [201, 204, 206, 299, 300, 304, 400, 401, 404, 408, 429, 500, 503, 504, 599]
    let code = choose([200], .status, codes)
    let plain: [Route] = [.held(1), .picture(2), .status(code), .empty(code)]
    let route = choose(plain, .connection, [.held(3), .held(4), .cut(5)])
    switch route {
    case .status, .empty:
      let body = server.body(of: route)
      tell(
        "It started a download. The server answered with status \(code), and \(several(body.count, "byte"))."
      )
      due = code < 300 ? .success(body) : .failure(.status(code))
    case .cut:
      tell("It started a download. The server sent half of the picture.")
      due = .failure(.connection)
    case .picture:
      tell("It started a download. The server sent the picture.")
      due = .success(server.body(of: route))
    default: tell("It started a download. The server held back its answer.")
    }
    let operation = FetchOperation(url: server.url(route), session: session)
    (self.server, self.operation) = (server, operation)
    serialQueue(operation, next)
  }

  override var moves: [Move] {
    [Move(if: due == nil, end), Move(.connection, if: due == nil, drop), Move(.cancelling, cancel)]
  }

  override func end() {
    guard due == nil, let server, let route = server.requests.first?.route else { return }
    tell("The server sent the picture.")
    due = .success(server.body(of: route))
    server.release(route)
  }

  private func drop() {
    tell("The server closed the connection.")
    due = .failure(.connection)
    server?.stop()
  }

  private func cancel() {
    tell("It cancelled the operation.")
    if due == nil { (due, wasAbandoned) = (.failure(.cancelled), true) }
    operation?.cancel()
  }

  override func compare() throws {
    let requests = server?.requests ?? []
    try expect(requests.count, equals: 1, "Then the number of requests")
    try expect(
      operation?.result == due,
      "Then result should have been \(show(due)), but it was \(show(operation?.result)).")
    try expect(next.hasRun, equals: due != nil, "Whether the queue had moved on")
    try expect(
      requests[0].status == .abandoned, equals: wasAbandoned, "Whether the request had been stopped"
    )
    guard due == nil else { return }
    let tasks = Locked(0)
    session.getAllTasks { tasks.value = $0.count }
    try settle()
    try expect(tasks.value, equals: 1, "Then the number of tasks in the session that it was given")
  }
}
