import Basics
import CourseEngine
import Schedules
import TestSupport
import Toolchain
import XCTest

/// What a student sees after a mistake.
final class ScreenTests: LongTestCase {
  func testOnlyTheFirstFailureIsExplainedUnlessAllAreAskedFor() throws {
    try withCourseCopy(["04"]) { course in
      try course.answer("04", replacing: "self.finish()", with: #"print("here")"#)
      let first = try course.run("check 4", exits: 1)
      assert(first, has: "of 7 checks", "Fix this first: The queue waits", "add --all")
      XCTAssertEqual(first.captures(#"Read Lessons/Lesson04/README.md:\d+, ""#).count, 1, first)
      XCTAssertEqual(first.captures("Your code printed").count, 1, first)
      let all = try course.run("check 4 --all", exits: 1)
      XCTAssertGreaterThan(all.captures("Read Lessons").count, 1, all)
      XCTAssertFalse(try course.run("check 4 --json", exits: 1).contains("explanation"))
    }
  }

  func testALockThatIsTakenTwiceShowsBothLines() throws {
    try withCourseCopy(["03"]) { course in
      try course.answer(
        "03", replacing: "lock.withLock { storedState = newValue }",
        with:
          "lock.withLock {\nlet before = state\nstoredState = before == newValue ? before : newValue\n}"
      )
      assert(
        try course.run("check 3", exits: 1), has: "a lock that it already holds",
        "▶ takes a lock at 23: lock.withLock {", "at 24: let before = state",
        "Look at Exercises/Exercise03/GuardedOperation.swift:24")
    }
  }

  func testAnEarlyFinishNamesItsLine() throws {
    try withCourseCopy(["04"]) { course in
      try course.answer(
        "04", replacing: "adder(lhs, rhs) {", with: "super.main()\nadder(lhs, rhs) {")
      assert(
        try course.run("check 4", exits: 1), has: "▶ finishes the operation at", "super.main()")
    }
  }

  func testReEntrancyShowsItsStepsAlthoughTheirOrderIsTheUsualOne() throws {
    try withCourseCopy(["13"]) { course in
      try course.answer(
        "13", replacing: "if !isRefreshing { startRefresh() }", with: "startRefresh()")
      assert(
        try course.run("check 13", exits: 1), has: "should be 1, but was 3",
        "It happens in this order", "isRefreshing = true")
    }
  }

  func testACallThroughAProtocolOnTheWrongThreadNamesItsMethod() throws {
    try withCourseCopy(["14"]) { course in
      var answer = try course.exercise(named: "14").reference()
      answer[0].text = answer[0].text
        .replacingOccurrences(of: ": IndexerDelegate", with: ": @preconcurrency IndexerDelegate")
        .replacingOccurrences(of: "nonisolated func indexerDidAdd", with: "func indexerDidAdd")
      try answer.write(to: "Exercises/Exercise14", in: course.root)
      assert(
        try course.run("check 14", exits: 1),
        has: "crashed at Exercises/Exercise14/SearchModel.swift:",
        "must be nonisolated", "func indexerDidAdd")
    }
  }

  func testATimelineShowsTheWorkThatOverlapped() throws {
    try withCourseCopy(["00"]) { course in
      try course.answer(
        "00", replacing: "maxConcurrentOperationCount = 3", with: "maxConcurrentOperationCount = 5")
      assert(
        try course.run("check 0", exits: 1), has: "5 photos were being resized at once",
        "photo a ░",
        "photo e ░", "its work really runs")
    }
  }

  func testAKeyThatIsNearlyRightIsNamed() throws {
    try withCourseCopy(["02"]) { course in
      try course.answer("02", replacing: "rawValue.capitalized", with: "rawValue")
      assert(try course.run("check 2", exits: 1), has: #"It sent the key "isexecuting""#)
    }
  }

  func testCompilerErrorsWarningsAndARenamedDeclaration() throws {
    try withCourseCopy(["00", "04"]) { course in
      try course.answer(
        "04", replacing: "adder(lhs, rhs) { sum in",
        with: "var last = 0\nadder(lhs, rhs) { sum in last = sum")
      assert(
        try course.run("check 4", exits: 1), has: "error: mutation of captured var", "last = sum ^",
        "can't share a var", "Read Lessons/Lesson00/README.md:")
      try course.answer("04", replacing: "self.finish()", with: "let unused = 3; self.finish()")
      assert(try course.run("check 4"), has: "The compiler warns", "'unused' was never used")
      try course.answer("04", replacing: "var result:", with: "var answer:")
      assert(try course.run("check 4", exits: 1), has: "what the stub had", "var result: Int?")
    }
  }

  func testASkippedExerciseComesLastAndStillCounts() throws {
    try withCourseCopy { course in
      assert(try course.run("skip 1"), has: "Next is 04")
      assert(try course.run(""), has: "swift run Lesson04")
      assert(try course.run("list"), has: "(skipped)")
      try course.answer("04")
      assert(try course.run(""), has: "swift run Lesson01")
      try course.answer("01")
      assert(try course.run(""), has: "2 of 2")
    }
  }

  func testBashCompletesCommandsExercisesAndOptions() throws {
    try withCourseCopy { course in
      let script = """
        eval "$("$0" completions bash)"
        try() { COMP_WORDS=(course "$@"); COMP_CWORD=$#; _course; echo "${COMPREPLY[*]}"; }
        try che; try check 0; try check 04 --a
        """
      let output = try Command(["bash", "-c", script, Course.program], in: course.root).output()
      XCTAssertEqual(output.trimmed.lines, ["check", "01 04", "--all"])
      assert(try course.run("completions csh", exits: 2), has: "bash, zsh and fish")
    }
  }

  func testTheKeyEOpensTheAnswerInTheEditor() throws {
    try withCourseCopy(["04"]) { course in
      let script = """
        await() { until grep -q "$1" out; do sleep 0.05; done; }
        : > out
        { await 'Not started'; printf e; await 'Passed!'; printf q
        } | VISUAL= EDITOR='cp Solutions/Exercise04/AsyncSumOperation.swift' "$0" watch > out
        """
      let command = Command(
        ["sh", "-c", script, Course.program], in: course.root, limits: .compiler)
      XCTAssertTrue(try command.run().succeeded)
    }
  }

  func testATableFitsEveryWindowAndBreaksNoWord() {
    let code = "try await withTaskCancellationHandler { try Task.checkCancellation() } onCancel: {}"
    let steps = ["caller", "canceller", "mirror"].enumerated().map { number, thread in
      let site = Site(place: Place(file: "A.swift", line: number + 1))
      return Step(
        number: number, thread: thread, kind: .other, text: "", site: site, display: .line)
    }
    let table = ScheduleTable(steps, place: \.place) { _ in code }
    for (columns, hasColumns) in [(60, false), (80, false), (180, true)] {
      let lines = table.lines(width: columns - 6)
      XCTAssertEqual(lines.filter { $0.count > columns - 6 }, [])
      XCTAssertEqual(lines[1].contains("┼"), hasColumns)
      let words = lines.flatMap { $0.split(separator: " ") }
      for word in Set(code.split(separator: " ")) { XCTAssertTrue(words.contains(word), "\(word)") }
    }
  }
}
