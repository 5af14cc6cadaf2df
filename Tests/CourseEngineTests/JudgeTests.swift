import Basics
import CourseEngine
import Schedules
import TestSupport
import XCTest

let checkout = URL(fileURLWithPath: #filePath).deletingLastPathComponent()
  .deletingLastPathComponent().deletingLastPathComponent()

/// Answers to Exercise 04 that misbehave in one check only: the one whose adder replies -41.
final class JudgeTests: LongTestCase {
  private static let victim = "The result is what the adder replied"

  private func verdict(doing code: String, method: Judge.Method? = nil) throws -> Verdict {
    let course = try Course(root: checkout)
    let exercise = try course.exercise(named: "04")
    var answer = try exercise.reference()
    answer[0].text = answer[0].text.replacingOccurrences(
      of: "{ sum in", with: "{ sum in if sum == -41 { \(code) }")
    return try Judge(course: course, method: method).freshVerdict(on: answer, for: exercise)
  }

  /// The file and line at which `verdict(doing:)` puts its code.
  private func place() throws -> String {
    let lines = try Course(root: checkout).exercise(named: "04").reference()[0].text.lines
    let index = try XCTUnwrap(lines.firstIndex { $0.contains("{ sum in") })
    return "Exercises/Exercise04/AsyncSumOperation.swift:\(index + 1)"
  }

  private func assertOnlyLoss(
    _ code: String, is status: CheckVerdict.Status, saying words: String..., line: UInt = #line
  ) throws {
    let verdict = try verdict(doing: code)
    let lost = verdict.checks.filter { $0.status != .passed }
    XCTAssertEqual(lost.map(\.name), [Self.victim], verdict.message ?? "", line: line)
    XCTAssertEqual(lost.first?.status, status, line: line)
    XCTAssertEqual([verdict.status == .failed, verdict.points == 8], [true, true], line: line)
    for word in words {
      XCTAssertTrue(lost.first?.message.contains(word) == true, "\(lost)", line: line)
    }
  }

  func testExitZeroIsNoPass() throws {
    try assertOnlyLoss("exit(0)", is: .crashed, saying: "exited with status 0")
  }

  func testSomethingThatLooksLikeAPassIsNoPass() throws {
    let forgery = #"""
      print("Test Case 'Exercise04Checks.testResult' passed (0.0 seconds)"); \#
      let line = "\n\(readLine() ?? ""){\"status\":\"passed\",\"message\":\"\",\"name\":\"\"}\n"; \#
      write(3, line, line.utf8.count); exit(0)
      """#
    try assertOnlyLoss(forgery, is: .crashed, saying: "before the check was over")
  }

  func testAnEndlessLoop() throws {
    for loop in [
      "while true {}", "while sum < 0 {}", "while self.stored == nil {}", "for _ in 0... {}",
      "for n in sequence(first: 1, next: { ($0 + 1) % 7 }) { if n > 9 { break } }",
      "repeat { self.stored = 1 } while self.stored != 2",
      "while sum < 0 { self.lock.withLock { self.stored = 1 } }", "while sum < 0 { print(sum) }",
      "while sum < 0 { DispatchQueue.global().async {} }",
      // It is not counted, so a signal stops it, and it is mostly in the allocator.
      "for n in 0..<Int.max { _ = [Int](unsafeUninitializedCapacity: 500 + n % 3_000) { _, _ in } }",
    ] {
      try assertOnlyLoss(loop, is: .timedOut, saying: "endless loop", place())
    }
  }

  func testABusyWaitIsNamedByItsLineWhetherOrNotItPrints() throws {
    let course = try Course(root: checkout)
    let exercise = try course.exercise(named: "04")
    let verdicts = try ["", "print(1)"].map { body in
      var answer = try exercise.reference()
      answer[0].text = answer[0].text.replacingOccurrences(
        of: "func main() {", with: "func main() { defer { while stored == nil { \(body) } }")
      return try Judge(course: course).freshVerdict(on: answer, for: exercise)
    }
    XCTAssertEqual(verdicts[0].checks.map(\.status), verdicts[1].checks.map(\.status))
    let failure = try XCTUnwrap(verdicts[0].checks.first { $0.status != .passed })
    XCTAssertTrue(failure.message.contains("while stored == nil"), failure.message)
  }

  func testLoopsThatEndKeepTheirMeaning() throws {
    let verdict = try verdict(
      doing: """
        func first() -> Int { while (true) { return [1, 2].prefix(while: { $0 < 2 }).count } }; \
        func more() throws -> Bool { false }; var rest = [1, 2]; var count = first(); \
        while let last = rest.popLast(), last > 0 { count += last }; \
        do { repeat { count += 1 } while try more() } catch {}; \
        outer: for step in 1... { while case 1...2 = step { continue outer }; break }; \
        for n in rest.map { $0 + 1 } { count += n }; for n in [1].map({ $0 }) { count += n }; \
        while count < 20_000 { self.lock.withLock { count += 1 } }; \
        while count < 100_000 { count += 1 }; precondition(count == 100_000)
        """)
    XCTAssertEqual(verdict.status, .passed, verdict.message ?? "\(verdict.checks)")
  }

  func testADeadlock() throws {
    try assertOnlyLoss(
      "self.lock.lock()", is: .timedOut, saying: "never returned", "waits for a lock")
  }

  func testABlockedMainThread() throws {
    let code = "DispatchQueue.main.async { DispatchSemaphore(value: 0).wait() }"
    try assertOnlyLoss(code, is: .timedOut, saying: "blocked the main thread")
  }

  func testAFloodOfOutput() throws {
    let code = #"let line = String(repeating: "x", count: 999); for _ in 1...1_100 { print(line) }"#
    try assertOnlyLoss(code, is: .failed, saying: "printed more than")
  }

  func testEatingMemory() throws {
    let code = "while true { memset(malloc(1 << 24), 1, 1 << 24) }"
    try assertOnlyLoss(code, is: .crashed, saying: "MB of memory")
  }

  func testATrapSaysWhatAndWhere() throws {
    try assertOnlyLoss(
      #"fatalError("no sums today")"#, is: .crashed, saying: "no sums today", place())
  }

  #if os(Linux)
    func testATrapInTheStandardLibraryIsTracedToTheAnswer() throws {
      try assertOnlyLoss("print([1][sum])", is: .crashed, saying: "Index out of range", place())
      try assertOnlyLoss("print(Int.min + sum)", is: .crashed, saying: "overflow", place())
    }
  #endif

  func testAnAnswersOwnHelpersDoNotClashWithTheChecks() throws {
    let course = try Course(root: checkout)
    let exercise = try course.exercise(named: "04")
    let helpers = SourceFile(name: "Helpers.swift", text: "struct Follower {}\nfunc settle() {}")
    let verdict = try Judge(course: course).verdict(
      on: exercise.reference() + [helpers], for: exercise)
    XCTAssertEqual(verdict.status, .passed, verdict.message ?? "")
  }

  func testACompileErrorPointsAtTheStudentsLine() throws {
    let verdict = try verdict(doing: "finsh()")
    XCTAssertEqual(verdict.status, .compileError)
    XCTAssertEqual(Set(verdict.checks.map(\.status)), [.notRun])
    XCTAssertTrue(verdict.message?.hasPrefix(try place() + ":") == true, verdict.message ?? "")
  }

  func testARenamedDeclarationIsTheAnswersFaultAndABrokenCheckIsNot() throws {
    let course = try Course(root: checkout)
    let judge = try Judge(course: course)
    var exercise = try course.exercise(named: "04")
    var answer = try exercise.reference()
    answer[0].text = answer[0].text.replacingOccurrences(of: "var result", with: "var total")
    let message = try judge.verdict(on: answer, for: exercise).message
    XCTAssertTrue(message?.contains("Keep the declarations") == true, message ?? "")

    try exercise.addChecks(from: [SourceFile(name: "Broken.swift", text: "let x: Int = nothing")])
    XCTAssertThrowsError(try judge.verdict(on: exercise.reference(), for: exercise))
  }

  func testTheHiddenCheckInTheInstructorsGuideCounts() throws {
    let course = try Course(root: checkout)
    var exercise = try course.exercise(named: "04")
    try exercise.addChecks(from: [SourceFile(released / "Hidden/NegativeSums.swift")])
    let verdict = try Judge(course: course).verdict(on: exercise.reference(), for: exercise)
    XCTAssertEqual([verdict.points, verdict.maxPoints], [12, 12])
  }

  func testSwiftPMGivesTheSameVerdicts() throws {
    for code in [
      "_ = sum", "self.stored = 0; return self.finish()", "exit(0)", "fatalError()", "finsh()",
    ] {
      XCTAssertEqual(
        try verdict(doing: code, method: .swiftpm), try verdict(doing: code, method: .direct))
    }
  }
}
