import Basics
import CheckKit
import CourseEngine
import Questions
import TestSupport
import Toolchain
import XCTest

/// Runs the lessons with `--step`, and `course review`, in a course folder of their own.
final class StepTests: LongTestCase {
  private let checkout = URL(fileURLWithPath: #filePath).parent.parent.parent
  private let root = FileManager.default.temporaryDirectory / UUID().uuidString
  private var reviewFile: URL { root / ".course/review.json" }

  override func setUpWithError() throws {
    try super.setUpWithError()
    try root.makeFolder()
    for name in ["Exercises", "Lessons", "Tests"] {
      try FileManager.default.createSymbolicLink(
        at: root / name, withDestinationURL: checkout / name)
    }
  }

  override func tearDown() { root.remove() }

  private static func run(_ words: [String], input: String, root: URL) throws -> Completion {
    let program = (builtProducts / words[0]).path
    var command = Command([program] + words.dropFirst(), in: root, limits: .check)
    command.input = input
    command.environment["TMPDIR"] = root.path
    command.environment["COURSE_ROOT"] = root.path
    return try command.run()
  }

  /// In Lesson 01, the first two answers are B and C.
  private func step(_ input: String) throws -> Completion {
    try Self.run(["Lesson01", "--step"], input: input, root: root)
  }

  private func review(_ input: String = "") throws -> Completion {
    try Self.run(["course", "review"], input: input, root: root)
  }

  private func missed() throws -> [String] {
    try ReviewList(root: root) { warning in XCTFail(warning) }.entries().map(\.question)
  }

  /// Ignores where the lines were broken.
  private func assert(_ run: Completion, says words: String, line: UInt = #line) {
    let text = run.output.replacing(pattern: #"\s+"#, with: " ")
    XCTAssertTrue(text.contains(words), run.output, line: line)
  }

  func testEveryLessonMarksEveryQuestionAndReviewAsksEveryMiss() throws {
    let ids = try Course(root: checkout).ids
    let input = String(repeating: "a\n", count: 100)
    let runs = try ids.parallelMap(width: 4) { [root] id in
      try Self.run(["Lesson\(id)", "--step"], input: input, root: root)
    }
    var missCount = 0
    for run in runs {
      XCTAssertTrue(run.succeeded, run.output)
      let sceneCount = run.output.captures(#"(?m)^\d+\. "#).count
      let playedCount = sceneCount - run.output.captures("because it needs Swift 6.2").count
      #if compiler(>=6.2)
        XCTAssertEqual(playedCount, sceneCount, run.output)
      #endif
      XCTAssertEqual(run.output.captures("You chose A").count, playedCount + 2, run.output)
      XCTAssertEqual(run.output.captures("Return alone skips").count, playedCount + 2, run.output)
      missCount += run.output.captures("Not correct").count
    }
    let again = try review(input)
    XCTAssertEqual(again.output.captures("Not correct").count, missCount)
    XCTAssertEqual(try missed().count, missCount)
    let lines = (runs + [again]).flatMap(\.output.lines)
    XCTAssertEqual(lines.filter { $0.count > 80 && !$0.contains(root.lastPathComponent) }, [])
  }

  func testWhatAQuestionIsNotAboutComesAfterThePrediction() throws {
    let run = try Self.run(["Lesson00", "--step"], input: "", root: root)
    assert(run, says: "3. A busy main queue An app loads a file with this code.")
    assert(run, says: "while it runs. DispatchQueue.main.async")
    let asked = try Self.run(["Lesson00", "--step"], input: "\n\n\n", root: root)
    assert(asked, says: "} When will the app handle that tap?")
    assert(
      asked, says: "Return alone skips. > After that, the app loads the file on a global queue")
  }

  func testBananaIsAskedAgainAndTheMarkFollowsTheConclusion() throws {
    let run = try step("banana\n B \r\n")
    XCTAssertTrue(run.succeeded, run.output)
    let inOrder = "(?s)That is not a choice.*For the queue, both.*Correct. You chose B.*\n2\\. "
    XCTAssertTrue(run.output.matches(inOrder), run.output)
    XCTAssertFalse(reviewFile.exists)
  }

  func testAfterTheEndOfInputTheLessonRunsStraightThrough() throws {
    let run = try step("\n")
    XCTAssertTrue(run.succeeded, run.output)
    XCTAssertEqual(run.output.captures("Return alone skips").count, 2)
    assert(run, says: "4. What waiting costs")
    XCTAssertFalse(run.output.matches("You chose|Why:"), run.output)
    XCTAssertFalse(reviewFile.parent.exists)
  }

  func testWithoutStepNothingIsAskedOrSaved() throws {
    let run = try Self.run(["Lesson01"], input: "a\na\n", root: root)
    XCTAssertTrue(run.succeeded, run.output)
    XCTAssertFalse(run.output.matches("Return alone|You chose|Why:|review"), run.output)
    XCTAssertFalse(reviewFile.parent.exists)
  }

  func testAMissStaysUntilItIsAnsweredCorrectlyInReviewOrInTheLesson() throws {
    assert(try review(), says: "no missed questions")
    assert(try step("a\na\n"), says: "This needs a queue that waits for the callback.")
    XCTAssertEqual(try missed().count, 2)

    let first = try review("b\nb\n")
    XCTAssertEqual(first.ending, .exited(1))
    assert(first, says: "Jobs 1 and 2 go on a queue of width 1,")
    XCTAssertEqual(try missed(), ["A dependency that doesn't wait"])
    assert(try review(), says: "Left to review: 1.")

    assert(try step("\nc\n"), says: "You answered 1 of 1 correctly.")
    assert(try review(), says: "no missed questions")
  }

  func testReviewMarksByTheStudentsOwnRunAndIgnoresWhatNoLongerExists() throws {
    let list = ReviewList(root: root) { warning in XCTFail(warning) }
    let entries = [
      ReviewList.Entry(lesson: "03", question: "A lock, and what each costs", outcome: "queue"),
      ReviewList.Entry(lesson: "03", question: "A scene that was removed"),
      ReviewList.Entry(lesson: "99", question: "A lost update"),
      ReviewList.Entry(lesson: "02", question: "isReady without super", outcome: "removed"),
    ]
    for entry in entries { try list.record(entry, isCorrect: false) }
    let run = try review("a\n")
    XCTAssertTrue(run.succeeded, run.output)
    assert(run, says: "You answered 1 of 1 correctly. Nothing is left to review.")
  }

  func testADamagedFileIsSetAside() throws {
    let damaged = #"{"version": 1, "missed": [{"les"#
    try reviewFile.write(damaged)
    let run = try review()
    XCTAssertTrue(run.succeeded, run.output)
    assert(run, says: "was damaged")

    try reviewFile.write(damaged)
    assert(try step("a\n"), says: "was damaged")
    XCTAssertEqual(try missed(), ["Two jobs on a queue of width 1"])
    let copies = reviewFile.parent.children.filter { $0.path.contains("review-damaged-") }
    XCTAssertEqual(try copies.map { try TextFile($0).text }, [damaged, damaged])
  }

  func testAFileFromANewerCourseIsRefusedAndKept() throws {
    let newer = #"{"version": 2}"#
    try reviewFile.write(newer)
    let refusal = try review()
    XCTAssertEqual(refusal.ending, .exited(2))
    assert(refusal, says: "from a newer course")

    let lesson = try step("a\na\n")
    XCTAssertTrue(lesson.succeeded, lesson.output)
    XCTAssertEqual(lesson.output.captures("not saved for review").count, 1, lesson.output)
    XCTAssertEqual(try TextFile(reviewFile).text, newer)
  }
}
