import AsyncOperations
import Basics
import CheckKit
import PictureKit
import TestSupport
import XCTest

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

final class PipelineTests: XCTestCase {
  func testTheFirstOutcomeCountsAndIsThereWhenItFinishes() {
    withoutHanging {
      let operation = HeldStep()
      let probe = FinishProbe(operation) { word(for: operation.outcome) }
      operation.start()
      XCTAssertNil(operation.outcome)
      operation.finish(with: .success(1))
      operation.finish(with: .success(2))
      operation.cancel()
      XCTAssertEqual(try probe.value(else: "It never finished."), "1")
      XCTAssertEqual(word(for: operation.outcome), "1")
    }
  }

  func testAPlainFinishIsAFailureThatSaysSo() {
    let operation = ResultOperation<Int>()
    operation.start()
    XCTAssertThrowsError(try operation.outcome?.get()) { XCTAssertTrue($0 is MissingResult) }
  }

  func testValuesAndErrorsTravelDownAChain() {
    withoutHanging {
      let source = HeldStep()
      let text = source.then { "\($0)!" }
      let broken = text.then { _ -> Int in throw Broken() }
      let skipped = broken.then { _ in XCTFail("A step ran after a failure.") }
      source.finish(with: .success(7))
      serialQueue(skipped, broken, text, source)
      try eventually("The chain never ended.") { skipped.isFinished }
      XCTAssertEqual(text.outcome?.value, "7!")
      XCTAssertThrowsError(try skipped.outcome?.get()) { XCTAssertTrue($0 is Broken) }
    }
  }

  /// Step `target` of three is cancelled at each of five moments: before any is queued, while each
  /// of them runs, and after all.
  func testCancellingAnyStepAtAnyMomentFinishesEveryStepOnceAndLeaksNothing() {
    withoutHanging {
      for (target, moment) in (0..<3).flatMap({ target in (-1...3).map { (target, $0) } }) {
        let (freed, finishes) = ((0..<3).map { _ in Locked(false) }, Locked([0, 0, 0]))
        do {
          var steps: [ResultOperation<Int>] = [HeldStep()]
          for _ in 1...2 { steps.append(HeldLink(after: steps[steps.count - 1])) }
          for (index, step) in steps.enumerated() {
            (step as? any Traceable)?.tracer.value = Captured(freed[index])
            step.onFinish { finishes.update { $0[index] += 1 } }
          }
          if moment < 0 { steps[target].cancel() }
          OperationQueue().addOperations(steps, waitUntilFinished: false)
          for (index, step) in steps.enumerated() {
            try settle()
            if moment == index { steps[target].cancel() }
            try settle()
            if step.isExecuting { step.finish(with: .success(index)) }
          }
          try eventually("A step never finished.") { steps.allSatisfy(\.isFinished) }
          if moment == 3 { steps[target].cancel() }
          let expected = (0..<3).map { moment <= target && $0 >= target ? "cancelled" : "\($0)" }
          XCTAssertEqual(
            steps.map { word(for: $0.outcome) }, expected, "step \(target) at \(moment)")
        }
        try eventually("Step \(target), cancelled at \(moment), leaked.") {
          freed.allSatisfy(\.value)
        }
        XCTAssertEqual(finishes.value, [1, 1, 1])
      }
    }
  }

  func testADownloadTellsSuccessBadStatusAndBrokenConnectionApart() {
    withoutHanging {
      let server = try Self.server()
      let downloads = [Route.picture(1), .missing, .cut(1)].map {
        DownloadOperation(server.url($0))
      }
      OperationQueue().addOperations(downloads, waitUntilFinished: true)
      XCTAssertEqual(downloads[0].outcome?.value, server.file(1))
      XCTAssertThrowsError(try downloads[1].outcome?.get()) {
        XCTAssertEqual(($0 as? HTTPStatusError)?.status, 404)
      }
      XCTAssertThrowsError(try downloads[2].outcome?.get()) { XCTAssertTrue($0 is URLError) }
    }
  }

  func testCancellingADownloadHangsUp() {
    withoutHanging {
      let server = try Self.server()
      let download = DownloadOperation(server.url(.held(1)))
      serialQueue(download)
      try eventually("No request came.") { !server.requests.isEmpty }
      download.cancel()
      try eventually("The request stayed open.") { server.requests[0].status == .abandoned }
      try eventually("It never finished.") { download.isFinished }
      XCTAssertEqual(word(for: download.outcome), "cancelled")
    }
  }

  func testACancelThatRacesWithTheReplyEndsInOneOrTheOther() {
    withoutHanging {
      let server = try Self.server()
      var random = SeededGenerator(seed: 8)
      for _ in 0..<300 {
        let download = DownloadOperation(server.url(.picture(1)))
        download.start()
        // Only spreads the cancels over the request's life. Any moment must do.
        usleep(UInt32.random(in: 0..<1500, using: &random))
        download.cancel()
        try eventually("It never finished.") { download.isFinished }
        XCTAssertTrue(
          download.outcome?.value == server.file(1) || word(for: download.outcome) == "cancelled")
      }
    }
  }

  private static func server() throws -> PictureServer {
    usingNetwork()
    let server = try PictureServer(pictureWidth: 12, pictureHeight: 8)
    afterCheck { server.stop() }
    return server
  }
}

private struct Broken: Error {}

private func word<Value>(for outcome: Outcome<Value>?) -> String {
  switch outcome {
  case .success(let value): "\(value)"
  case .failure(let error): "failed: \(error)"
  case .cancelled: "cancelled"
  case nil: "none"
  }
}

private protocol Traceable {
  var tracer: Locked<Captured?> { get }
}

private final class HeldStep: ResultOperation<Int>, Traceable, @unchecked Sendable {
  let tracer = Locked<Captured?>(nil)

  override func main() {}
}

private final class HeldLink: ChainedOperation<Int, Int>, Traceable, @unchecked Sendable {
  let tracer = Locked<Captured?>(nil)

  override func main(with input: Int) {}
}
