import Basics
import Questions
import XCTest

@testable import LessonKit

final class QuestionTests: XCTestCase {
  private let page = """
    # Questions

    ## A race

    > Two guards
    > are timed.

    Which is
    faster?

    - [ ] The queue. <!-- outcome: queue -->
      > It shares.
    - [x] The
      lock. <!-- outcome: lock -->
      > It is
      > simple.
    - [ ] Neither.
      > One is.
    """
  private let terminal = Terminal(width: 80, usesColour: false)
  private let root = FileManager.default.temporaryDirectory / UUID().uuidString

  override func tearDown() { root.remove() }

  private func read(_ text: String) throws -> Question {
    let questions = try Question.all(inMarkdown: text, from: "Questions.md")
    return try XCTUnwrap(questions.first)
  }

  private func asker(replying replies: [String]) -> Asker {
    var rest = replies[...]
    return Asker(terminal: terminal) { rest.popFirst() }
  }

  func testTextMayContinueOnTheNextLineWithEitherLineEnding() throws {
    for text in [page, page.replacingOccurrences(of: "\n", with: "\r\n")] {
      let question = try read(text)
      XCTAssertEqual(question.title, "A race")
      XCTAssertEqual(question.setUp, "Two guards are timed.")
      XCTAssertEqual(question.prompt, "Which is faster?")
      XCTAssertEqual(question.choices.map(\.text), ["The queue.", "The lock.", "Neither."])
      XCTAssertEqual(question.choices[1].explanation, "It is simple.")
    }
  }

  func testAFaultySectionIsNamedWithWhatItNeeds() {
    let faults = [
      ("[x]", "[ ]", "exactly one"), ("[ ] Neither", "[x] Neither", "exactly one"),
      ("> One is.", "", "an explanation"), ("- [ ] Neither.", "", "three or four"),
      ("Which is\nfaster?", "", "a question"), ("# Questions", page, "a title of its own"),
    ]
    for (old, new, need) in faults {
      XCTAssertThrowsError(try read(page.replacingOccurrences(of: old, with: new))) { error in
        XCTAssertTrue(error.reason.contains("\"A race\" needs \(need)"), error.reason)
      }
    }
  }

  func testWhatTheRunObservedDecidesAndTheTickDoesNot() throws {
    let question = try read(page)
    XCTAssertEqual(question.answer(observing: "queue"), 0)
    XCTAssertEqual(question.answer(observing: "lock"), 1)
    XCTAssertNil(question.answer(observing: "something else"))
    XCTAssertNil(question.answer(observing: nil))
  }

  func testALetterOrANumberIsAReplyAndAnythingElseIsAskedAgain() throws {
    let question = try read(page)
    let wrongKeys = ["banana", "d", "4", "0", "-1", "a b"]
    for replies in [["b"], ["B"], ["2"], [" \tb \r"], wrongKeys + ["b"]] {
      var asker = asker(replying: replies)
      XCTAssertEqual(asker.ask(question), 1, "\(replies)")
    }
  }

  func testAnEmptyLineSkipsOneQuestionAndTheEndOfInputSkipsAll() throws {
    let question = try read(page)
    var replies: [String?] = [" \r", "a", nil, "a"]
    var asker = Asker(terminal: terminal) { replies.removeFirst() }
    let chosen = (1...4).map { _ in asker.ask(question) }
    XCTAssertEqual(chosen, [nil, 0, nil, nil])
    XCTAssertEqual(replies, ["a"])
  }

  func testAMissIsSavedWithTheOutcomeAndACorrectPredictionRemovesIt() throws {
    let file = root / "Questions.md"
    try file.write(page)
    var quiz = try Quiz(
      lesson: "00", file: file, root: root, terminal: terminal, asker: asker(replying: ["b"]))
    let prediction = try XCTUnwrap(quiz.ask(before: Scene("A race", setUp: "") { _ in }))
    let list = ReviewList(root: root) { warning in XCTFail(warning) }

    quiz.mark(prediction, outcome: "queue")
    quiz.mark(prediction, outcome: "queue")
    let miss = ReviewList.Entry(lesson: "00", question: "A race", outcome: "queue")
    XCTAssertEqual(try list.entries(), [miss])
    quiz.mark(prediction, outcome: "lock")
    XCTAssertEqual(try list.entries(), [])
  }

  func testARunThatContradictsTheLessonRecordsNoMiss() throws {
    let folder = root / "Lessons/Lesson00"
    try (folder / "Questions.md").write(page)
    let lesson = Lesson("00", "A test", mainFile: (folder / "Scenes/main.swift").path)
    let scene = Scene("A race", setUp: "") { stage in
      stage.observe("lock")
      try stage.conclude("1 is 2.", given: false)
    }
    let status = lesson.perform(arguments: ["--step"], asker: asker(replying: ["a"])) { _ in [scene]
    }
    XCTAssertEqual(status, 1)
    XCTAssertFalse((root / ".course").exists)
  }

  func testASceneThatIsLeftOutAsksNothing() throws {
    let folder = root / "Lessons/Lesson00"
    try (folder / "Questions.md").write(page)
    let lesson = Lesson("00", "A test", mainFile: (folder / "Scenes/main.swift").path)
    for isMet in [false, true] {
      let scene = Scene("A race", needs: Scene.Requirement("a tool") { isMet }) { stage in
        XCTAssertTrue(isMet)
        stage.observe("lock")
      }
      var replies = ["b"]
      let asker = Asker(terminal: terminal) { replies.popLast() }
      XCTAssertEqual(lesson.perform(arguments: ["--step"], asker: asker) { _ in [scene] }, 0)
      XCTAssertEqual(replies.isEmpty, isMet)
    }
  }

  func testMissesThatAreSavedAtTheSameTimeAreAllKept() throws {
    let titles = (1...20).map { number in "Scene \(number)" }
    _ = try titles.parallelMap(width: 4) { [root] title in
      let entry = ReviewList.Entry(lesson: "00", question: title)
      try ReviewList(root: root) { _ in }.record(entry, isCorrect: false)
    }
    let entries = try ReviewList(root: root) { warning in XCTFail(warning) }.entries()
    XCTAssertEqual(entries.map(\.question).sorted(), titles.sorted())
  }
}
