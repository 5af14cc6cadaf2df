import AsyncOperations
import CheckKit
import PictureKit
import TestSupport
import XCTest

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

final class ResponseTests: XCTestCase {
  func testTheResponseIsThereOnSuccessAndOnFailure() throws {
    let server = try PictureServer(pictureWidth: 12, pictureHeight: 8)
    defer { server.stop() }
    let downloads = [Route.picture(1), .status(503)].map { DownloadOperation(server.url($0)) }
    OperationQueue().addOperations(downloads, waitUntilFinished: true)
    XCTAssertEqual(downloads.map(\.response?.status), [200, 503])
    XCTAssertEqual(downloads[0].response?.headers["content-type"], "image/png")
    XCTAssertEqual(downloads[0].response?.body, server.file(1))
    XCTAssertThrowsError(try downloads[1].outcome?.get()) { error in
      let error = error as? HTTPStatusError
      XCTAssertEqual(error, HTTPStatusError(status: 503, url: server.url(.status(503))))
      XCTAssertEqual(error?.response.body, Data("Status 503: there is no picture here.\n".utf8))
    }
  }

  func testA401EndsWhateverSchemeItOffers() async throws {
    let server = try PictureServer(pictureWidth: 12, pictureHeight: 8)
    defer { server.stop() }
    var offers = [
      #"Basic realm="files""#, #"Digest realm="files", nonce="1""#, #"Bearer realm="x""#,
    ]
    // Before Swift 6.1, Linux's `URLSession` traps on a scheme that stands alone.
    #if compiler(>=6.1)
      offers.append("Bearer")
    #else
      offers.append("Negotiate abc")
    #endif
    for offer in offers {
      server.refuse { _, _ in (401, ["WWW-Authenticate": offer]) }
      let download = DownloadOperation(server.url(.picture(1)))
      let error = await Task { try await OperationQueue().run(download) }.result
      XCTAssertThrowsError(try error.get()) {
        XCTAssertEqual(($0 as? HTTPStatusError)?.response.headers["www-authenticate"], offer)
      }
    }
  }

  func testARedirectIsFollowedAndATimeoutMayBeInfinite() async throws {
    let server = try PictureServer(pictureWidth: 12, pictureHeight: 8)
    defer { server.stop() }
    let target = server.url(.picture(2))
    server.refuse { route, _ in route == .picture(1) ? (302, ["Location": "\(target)"]) : nil }
    let request = URLRequest(url: server.url(.picture(1)), timeoutInterval: .infinity)
    let body = try await OperationQueue().run(DownloadOperation(request))
    XCTAssertEqual(body, server.file(2))
  }

  func testRetryAfterIsSecondsOrADate() {
    let now = "Wed, 21 Oct 2015 07:28:00 GMT"
    let cases: [(String, Duration?)] = [
      ("120", .seconds(120)), (" 0 ", .zero), ("Wed, 21 Oct 2015 07:29:30 GMT", .seconds(90)),
      ("Wed, 21 Oct 2015 07:00:00 GMT", .zero), ("-1", nil), ("soon", nil), ("1e99", nil),
    ]
    for (text, pause) in cases {
      let error = HTTPStatusError(status: 429, headers: ["RETRY-AFTER": text, "Date": now])
      XCTAssertEqual(error.response.retryAfter, pause, text)
    }
  }

  #if canImport(FoundationNetworking)
    func testADownloadOnAnInvalidatedSessionFails() {
      let session = URLSession(configuration: .ephemeral)
      let download = DownloadOperation(URL(fileURLWithPath: "/dev/null"), session: session)
      session.invalidateAndCancel()
      download.start()
      XCTAssertThrowsError(try download.outcome?.get()) { XCTAssertTrue($0 is SessionInvalidated) }
    }

    func testACancelWaitsUntilTheCacheHasAnswered() {
      withoutHanging {
        usingNetwork()
        let (server, cache) = (try PictureServer(), SlowCache())
        defer { server.stop() }
        let configuration = URLSessionConfiguration.ephemeral
        configuration.urlCache = cache
        let session = URLSession(configuration: configuration)
        let download = DownloadOperation(server.url(.held(1)), session: session)
        download.start()
        download.cancel()
        let (task, answer) = try XCTUnwrap(cache.question.value)
        XCTAssertEqual(task.state, .running)
        answer(nil)
        try eventually("It never finished.") { download.isFinished }
      }
    }

    private final class SlowCache: URLCache, @unchecked Sendable {
      let question = Locked<(URLSessionTask, @Sendable (CachedURLResponse?) -> Void)?>(nil)

      init() { super.init(memoryCapacity: 0, diskCapacity: 0, diskPath: nil) }

      override func getCachedResponse(
        for task: URLSessionDataTask,
        completionHandler: @escaping @Sendable (CachedURLResponse?) -> Void
      ) {
        question.value = (task, completionHandler)
      }
    }
  #endif
}
