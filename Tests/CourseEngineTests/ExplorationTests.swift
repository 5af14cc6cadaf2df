import Basics
import CourseEngine
import Foundation
import TestSupport
import Toolchain
import XCTest

/// The explorer as `course` uses it.
final class ExplorationTests: LongTestCase {
  private let root = checkout

  /// The verdict on Exercise03's reference answer with `edits`.
  private func verdict(
    _ edits: KeyValuePairs<String, String>, run: @escaping Runner = { try $0.run() }
  ) throws -> Verdict {
    let course = try Course(root: root)
    let exercise = try course.exercise(named: "03")
    let answer = try exercise.reference().map { file in
      SourceFile(
        name: file.name,
        text: edits.reduce(file.text) { $0.replacingOccurrences(of: $1.key, with: $1.value) })
    }
    return try Judge(course: course, run: run)
      .freshVerdict(on: answer, for: exercise)
  }

  func testAnAnswerWithoutStandInsIsNotJudged() throws {
    let verdict = try verdict([
      "let lock =": "let old = RunLoop.current.limitDate(forMode: .default); let lock ="
    ])
    XCTAssertEqual(verdict.status, .notJudged)
    XCTAssertEqual(verdict.points, 0)
    assert(verdict.message ?? "", has: "limitDate' (GuardedOperation.swift:", "In its place")
  }

  func testAnAnswerThatIsNotJudgedHasNoMarkWhereverItIsShown() throws {
    try withCourseCopy(["04"]) { course in
      try course.answer(
        "04", replacing: "    adder(lhs",
        with: "    _ = RunLoop.current.limitDate(forMode: .default)\nadder(lhs")
      assert(try course.run("check 4", exits: 2), has: "Not judged", "AsyncSumOperation.swift:")
      assert(try course.run("list"), has: "not judged", "AsyncSumOperation.swift:")
      assert(try course.run("submit 4 --out a.zip"), has: "held back", "AsyncSumOperation.swift:")
      try course.run("grade Exercises --no-sandbox --out out", exits: 2)
      for file in ["grades.csv", "report.html", "feedback/Exercises.txt"] {
        let text = try SourceFile(course.root / "out" / file).text
        assert(text, has: "NOT JUDGED in 04")
        XCTAssertFalse(
          text.contains("fault of the grader") || text.contains("not your fault"), file)
      }
    }
  }

  func testARaceCostsOnlyTheCheckThatNamesItWhateverElseTheAnswerMentions() throws {
    let unused = "func unused(_: Timer) { _ = RunLoop.current.limitDate(forMode: .default) }"
    let verdict = try verdict([
      "get { lock.withLock { storedState } }": "get { storedState }",
      "class GuardedOperation": "\(unused)\nclass GuardedOperation",
    ])
    let failed = verdict.checks.filter { $0.status != .passed }
    XCTAssertEqual(failed.map(\.name), ["Any thread may read the state"])
    XCTAssertEqual(verdict.explored, true)
  }

  func testAnObstacleInTheOtherTaskHidesNoRace() throws {
    let verdict = try verdict([
      "get { lock.withLock { storedState } }": "get { storedState }",
      "onChange(changed)": "_ = RunLoop.current.limitDate(forMode: .default)",
    ])
    XCTAssertEqual(verdict.checks[1].status, .failed)
    assert(verdict.checks[1].message, has: "▶ reads")
  }

  func testABrokenCompilerIsTheToolsFaultAndNoPass() {
    let breaking: Runner = { command in
      var command = command
      if command.arguments.contains("examined.o") { command.arguments = ["false"] }
      return try command.run()
    }
    XCTAssertThrowsError(try verdict([:], run: breaking)) {
      XCTAssertTrue("\($0)".contains("explorer's own code did not compile"), "\($0)")
    }
  }

  func testACheckExploresWithNothingButWhatItsCommandDeclares() throws {
    let trial = Command(["bwrap", "--unshare-all", "--ro-bind", "/", "/", "true"], in: root)
    try XCTSkipUnless((try? trial.run())?.succeeded == true, "It needs bubblewrap.")
    let course = try Course(root: root).root.path
    let confining: Runner = { command in
      var confined = command
      var words = ["bwrap", "--unshare-all", "--ro-bind", "/", "/", "--dev", "/dev"]
      words += ["--proc", "/proc", "--tmpfs", course]
      for folder in command.reads { words += ["--ro-bind", folder.path, folder.path] }
      words += ["--bind", command.folder.path, command.folder.path, "--chdir", command.folder.path]
      confined.arguments = words + command.arguments
      return try confined.run()
    }
    let verdict = try verdict([:], run: confining)
    XCTAssertEqual(verdict.status, .passed)
    XCTAssertEqual(verdict.explored, true, verdict.notExploredBecause ?? "")
  }

  func testAuditExitsWithZeroOneOrTwo() throws {
    let endings = try [
      ["Solutions/Exercise03/GuardedOperation.swift", "--json"],
      ["Tests/AuditTests/Resources/WithLock.txt"], ["README.md"],
    ].map { try Command([Course.program, "audit"] + $0, in: root).run().ending }
    // Exercise03's class ignores cancellation.
    XCTAssertEqual(endings, [.exited(1), .exited(0), .exited(2)])
  }
}
