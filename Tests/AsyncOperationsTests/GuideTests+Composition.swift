import AsyncOperations
import PictureKit
import XCTest

extension GuideTests {
  func testBothBridges() async throws {
    let queue = OperationQueue()
    @Sendable func loadName() async throws -> String { "Ada" }
    let lookup = TaskOperation { try await loadName() }
    let name = try await queue.run(lookup)
    XCTAssertEqual(name, "Ada")
  }

  func testParentsNest() async throws {
    let server = try PictureServer(pictureWidth: 12, pictureHeight: 8)
    defer { server.stop() }
    let (urls, queue) = ([1, 2, 3].map { server.url(.picture($0)) }, OperationQueue())
    let downloads = urls.map { url in
      RetryOperation(delays: .backoff(retries: 3)) {
        TimeoutOperation(DownloadOperation(url), limit: .seconds(60))
      }
    }
    try await queue.run(GroupOperation(downloads, width: 2))
    XCTAssertEqual(downloads.map(\.outcome?.value), [1, 2, 3].map(server.file))
  }
}
