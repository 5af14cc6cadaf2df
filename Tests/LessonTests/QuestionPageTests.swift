import Basics
import Questions
import XCTest

final class QuestionPageTests: XCTestCase {
  private let lessons = (URL(fileURLWithPath: #filePath).parent.parent.parent / "Lessons").children
    .filter(\.pathExtension.isEmpty)

  private func questions(of lesson: URL) throws -> [Question] {
    try Question.all(in: lesson / "Questions.md")
  }

  func testEverySceneHasAQuestionAndEveryLessonTwoThatAskWhy() throws {
    XCTAssertFalse(lessons.isEmpty)
    for lesson in lessons {
      let name = lesson.lastPathComponent
      let code = try SourceFile.all(in: lesson / "Scenes").map(\.text).joined()
      let titles = code.captures(#"\bScene\(\s*"(.+?)"[,)]\s"#).map { groups in
        groups[0].replacingOccurrences(of: "\\", with: "")
      }
      let all = try questions(of: lesson)
      let predictions = all.filter { !$0.asksWhy }
      XCTAssertEqual(predictions.map(\.title).sorted(), titles.sorted(), name)
      XCTAssertEqual(predictions.filter(\.setUp.isEmpty).map(\.title), [], name)
      XCTAssertEqual(all.filter(\.asksWhy).count, 2, name)
      for outcome in all.flatMap(\.choices).compactMap(\.outcome) {
        XCTAssertTrue(code.contains("\"\(outcome)\""), "\(name) never observes \(outcome).")
      }
    }
  }

  func testEveryQuestionHasOneAnswerAndEachChoiceItsOwnExplanation() throws {
    for question in try lessons.flatMap(questions) {
      let choices = question.choices
      XCTAssertTrue((3...4).contains(choices.count), question.title)
      XCTAssertEqual(choices.filter(\.isTicked).count, 1, question.title)
      let explanations = Set(choices.map(\.explanation)).subtracting([""])
      XCTAssertEqual(explanations.count, choices.count, question.title)
    }
  }

  func testNeitherPositionNorLengthShowsTheAnswer() throws {
    let all = try lessons.flatMap(questions)
    var winsByGuess: [String: Int] = [:]
    for question in all {
      let answer = try XCTUnwrap(question.choices.firstIndex(where: \.isTicked))
      var lengths = question.choices.map(\.text.count)
      let length = lengths.remove(at: answer)
      winsByGuess["choice \(answer + 1)", default: 0] += 1
      if lengths.allSatisfy({ $0 < length }) { winsByGuess["longest", default: 0] += 1 }
      if lengths.allSatisfy({ $0 > length }) { winsByGuess["shortest", default: 0] += 1 }
    }
    // A guess among three wins 33 times in 100.
    let limit = all.count * 40 / 100
    XCTAssertEqual(winsByGuess.filter { $0.value > limit }, [:])
  }

  func testEveryPageFoldsTheAnswerToItsPrediction() throws {
    let folded = #"(?s)\*\*Predict\.\*\*[^#]*<details><summary>[^\n]+\n\n[^#]+\n\n</details>\n\n"#
    for lesson in lessons {
      let page = try SourceFile(lesson / "README.md").text
      XCTAssertTrue(page.matches(folded), lesson.lastPathComponent)
    }
  }
}
