import AsyncOperations
import CheckKit
import PictureKit
import XCTest

/// The examples in the library's guide.
final class GuideTests: XCTestCase {
  func testASubclass() {
    withoutHanging {
      let (short, long) = (Pause(seconds: 0), Pause(seconds: 3600))
      serialQueue(short, long)
      try eventually("The short pause never ended.") { short.isFinished && long.isExecuting }
      long.cancel()
      try eventually("The long pause was not cut short.") { long.isFinished }
    }
  }

  func testAClosure() {
    withoutHanging {
      let queue = OperationQueue()
      @Sendable func animate(completion: @escaping @Sendable () -> Void) {
        XCTAssertTrue(Thread.isMainThread)
        completion()
      }
      let fade = CompletionOperation(on: .main) { done in
        animate(completion: done)
      }
      queue.addOperation(fade)
      try eventually("It never finished.") { fade.isFinished }
    }
  }

  func testAChain() throws {
    let server = try PictureServer(pictureWidth: 12, pictureHeight: 8)
    defer { server.stop() }
    let (url, queue, shown) = (
      server.url(.picture(1)), OperationQueue(), expectation(description: "shown")
    )
    @Sendable func show(_ text: String) {
      XCTAssertEqual(text, "\(server.file(1).count) bytes")
      shown.fulfill()
    }
    let download = DownloadOperation(url)
    let size = download.then { data in data.count }
    size.onFinish {
      switch size.outcome {
      case .success(let bytes): show("\(bytes) bytes")
      case .failure(let error): show(error.localizedDescription)
      case .cancelled, nil: break
      }
    }
    queue.addOperations([download, size], waitUntilFinished: false)
    wait(for: [shown], timeout: 120)
  }
}

final class Pause: AsyncOperation, @unchecked Sendable {
  private let seconds: Double

  init(seconds: Double) {
    self.seconds = seconds
  }

  override func main() {
    DispatchQueue.global().asyncAfter(deadline: .now() + seconds) { [weak self] in self?.finish() }
    onCancel { self.finish() }
  }
}
