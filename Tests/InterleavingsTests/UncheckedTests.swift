import Basics
import Exploring
import Schedules
import TestSupport
import XCTest

/// A report names what it has not checked, and then doesn't call itself exhaustive.
final class UncheckedTests: LongTestCase {
  func testEachUseIsListedWithItsLine() throws {
    let result = try explore(
      """
      final class Box { var value = 0 }
      func scenario() throws {
        Atomic(0).store(1, ordering: .relaxed)
        Box()[keyPath: \\.value] = 1
        _ = Int.random(in: 0...1)
        _ = try? String(contentsOfFile: "missing", encoding: .utf8)
        _ = NSMutableArray().count
        _ = Date().timeIntervalSinceNow
        _ = getenv("HOME")
        Thread.detachNewThread { while true { sleep(1) } }
        precondition(ContinuousClock.now > ContinuousClock.now + .seconds(-1))
        UnsafeMutableBufferPointer<Int>.allocate(capacity: 1).deallocate()
      }
      func unused() { _ = NSCache<NSString, NSString>() }
      """)
    let expected = [
      4: "relaxed", 5: "key path", 6: "random", 7: "file", 8: "NSMutableArray", 9: "time",
      10: "getenv", 11: "still going", 12: "clock", 13: "buffer",
    ]
    XCTAssertEqual(Set(result.unchecked.map(\.line)), Set(expected.keys))
    for (line, word) in expected {
      XCTAssertTrue(
        result.unchecked.contains { $0.line == line && $0.message.contains(word) }, word)
    }
    XCTAssertFalse(result.isExhaustive)
    XCTAssertFalse(result.text.contains("No other order"), result.text)
    XCTAssertEqual(result.text.lines.filter { $0.count > 80 }, [])
  }

  func testAThreadThatIsLeftWaitingIsListed() throws {
    let result = try explore(
      "func scenario() { Thread.detachNewThread { DispatchSemaphore(value: 0).wait() } }")
    XCTAssertEqual(result.report.findings.map(\.id), [])
    XCTAssertEqual(result.unchecked.map(\.line), [2])
  }

  func testAPlainProgramHasNothingUnchecked() throws {
    let result = try explore(
      """
      struct Point { var x = 1.0 }
      func scenario() {
        let total = Mutex(0.0)
        DispatchQueue.concurrentPerform(iterations: 2) { _ in
          total.withLock { $0 += [Point()].map(\\.x).map(sqrt).reduce(0, +) }
        }
        print(Date(timeIntervalSinceNow: 1), String(format: "%d", 1), NSError(domain: "", code: 1))
      }
      """)
    XCTAssertEqual(result.unchecked, [])
    XCTAssertTrue(result.text.hasSuffix("No other order can differ."), result.text)
  }

  func testAnAllowedRaceHidesNoOtherFaultAndIsMentioned() throws {
    let text = """
      nonisolated(unsafe) var count = 0
      func scenario() {
        DispatchQueue.concurrentPerform(iterations: 2) { _ in count = count + 1 }
        precondition(count >= LEAST)
      }
      """
    var request = Request(.search(.program(schedules: 200)))
    request.allowed = [.dataRace]
    let failing = try explore(text.replacing("LEAST", with: "2"), request: request)
    XCTAssertEqual(failing.report.findings.map(\.id), ["trap"])
    let passing = try explore(text.replacing("LEAST", with: "1"), request: request)
    XCTAssertTrue(passing.text.hasSuffix(": data-race."), passing.text)
    XCTAssertLessThanOrEqual(passing.report.schedules, 200)
    XCTAssertFalse(passing.isExhaustive)
  }
}
