import CheckKit
import Foundation
import PictureKit

@testable import enum Exercise05.FetchError
@testable import class Exercise05.FetchOperation

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

final class Exercise05Checks: ExerciseChecks {
  func testSuccess() throws {
    try check("A picture arrives whole", points: 1, read: "One way out") {
      let fetch = try Fetch(.picture(1))
      try settle()
      try expect(
        fetch.server.requests.isEmpty,
        "Only created the operation. It should have waited for a queue, but it made its request.")
      try fetch.start().expectResult(.success(fetch.server.file(1)), after: "Served a picture")
      try expect(fetch.server.requests.count, equals: 1, "The number of requests")
      try expect(
        Witness.seen.value.contains(fetch.server.url(.picture(1))),
        "The request should have gone through the session that the operation was given, but didn't."
      )
    }
  }

  func testSlowServer() throws {
    try check(
      "The queue waits for a slow server, but no thread does", points: 2, read: "One way out"
    ) {
      let fetch = try Fetch(.held(2))
      let hasReturned = inBackground { fetch.operation.start() }
      try fetch.awaitRequest()
      try eventually(
        "The server held its answer. start() should have returned, but it kept its thread."
      ) { hasReturned.value }
      try expect(
        !fetch.operation.isFinished,
        "The server held its answer. The operation should have waited, but it finished.")
      fetch.server.release(.held(2))
      try fetch.expectResult(.success(fetch.server.file(2)), after: "Released the answer")
    }
  }

  func testStatus() throws {
    try check(
      "The status decides between success and failure", points: 2, read: "A 404 is not an error"
    ) {
      for code in [404, 503] {
        try Fetch(.status(code)).start()
          .expectResult(.failure(.status(code)), after: "The server answered \(code)")
      }
      let result = try Fetch(.status(203)).start().result(after: "The server answered 203")
      try expect(
        (try? result?.get()) != nil,
        "The server answered 203, which is a success too, but result was \(show(result)).")
    }
  }

  func testBrokenConnection() throws {
    try check("A broken connection is a failure", points: 2, read: "One way out") {
      try Fetch(.cut(3)).start()
        .expectResult(
          .failure(.connection), after: "Dropped the connection halfway through the body")
      let silent = try Fetch(.held(3)).start()
      silent.server.stop()
      try silent.expectResult(.failure(.connection), after: "Hung up without answering")
    }
  }

  func testStoresFirst() throws {
    try check("The result is stored before it finishes", points: 1, read: "One way out") {
      for (route, name) in [
        (Route.picture(4), "a picture"), (.missing, "a 404"), (.cut(4), "half"),
      ] {
        let fetch = try Fetch(route)
        let probe = FinishProbe(fetch.operation) { fetch.operation.result != nil }
        try fetch.start()
        try expect(
          probe.value(else: "Served \(name), but the operation never finished."),
          """
          Served \(name), and looked at the moment when the queue was told of the finish. There \
          should have been a result, but it was still nil.
          """)
      }
    }
  }

  func testCancellation() throws {
    try check("Cancelling stops the request", points: 2, read: "Stopping early") {
      let fetch = try Fetch(.held(5)).start()
      let bystander = fetch.session.dataTask(with: fetch.server.url(.held(6))) { _, _, _ in }
      bystander.resume()
      try eventually("A second request on the session never arrived.") {
        fetch.server.requests.count > 1
      }
      // The task's handler is held back, so it can't happen to store a result in time.
      fetch.session.delegateQueue.isSuspended = true
      fetch.operation.cancel()
      let finishedWithoutResult = fetch.operation.isFinished && fetch.operation.result == nil
      fetch.session.delegateQueue.isSuspended = false
      try expect(
        !finishedWithoutResult,
        "Cancelled it during the request. It should have had a result before it finished, but had none."
      )
      try eventually(
        """
        Cancelled the operation while the server held its answer. The server should have seen the \
        client hang up, but the request stayed open.
        """
      ) { fetch.server.requests[0].status == .abandoned }
      fetch.server.release(.held(6))
      try eventually("Another request on the same session never ended.") {
        bystander.state == .completed
      }
      try expect(
        bystander.error == nil,
        "Cancelled the operation. Another request on the same session should have gone on, but failed."
      )
      try fetch.expectResult(.failure(.cancelled), after: "Cancelled it during the request")
    }
  }
}

/// An operation, and a server of its own.
private struct Fetch {
  let server: PictureServer
  let session: URLSession
  let operation: FetchOperation

  init(_ route: Route) throws {
    usingNetwork()
    server = try PictureServer(pictureWidth: 48, pictureHeight: 32)
    afterCheck { [server] in server.stop() }
    let configuration = URLSessionConfiguration.ephemeral
    configuration.protocolClasses = [Witness.self] + (configuration.protocolClasses ?? [])
    session = URLSession(configuration: configuration)
    keepForEver(session)
    operation = FetchOperation(url: server.url(route), session: session)
  }

  @discardableResult
  func start() throws -> Fetch {
    serialQueue(operation)
    try awaitRequest()
    return self
  }

  func awaitRequest() throws {
    try eventually("Started the operation, but no request reached the server.") {
      !server.requests.isEmpty
    }
  }

  func result(after done: String) throws -> Result<Data, FetchError>? {
    try eventually("\(done). The operation should have finished, but it never did.") {
      operation.isFinished
    }
    // Storing too late is another check's business.
    try settle()
    return operation.result
  }

  func expectResult(_ expected: Result<Data, FetchError>, after done: String) throws {
    let result = try result(after: done)
    try expect(
      result == expected,
      "\(done). result should have been \(show(expected)), but was \(show(result))."
    )
  }
}

/// Is offered each request that goes through a check's session, and handles none.
private final class Witness: URLProtocol {
  static let seen = Locked<Set<URL?>>([])

  override class func canInit(with request: URLRequest) -> Bool {
    seen.update { $0.insert(request.url) }
    return false
  }
}

private func show(_ result: Result<Data, FetchError>?) -> String {
  switch result {
  case .success(let data): ".success with \(data.count) bytes"
  case .failure(let error): ".failure(.\(error))"
  case nil: "nil"
  }
}
