import Basics
import CourseEngine
import Foundation
import Questions

extension Subcommand {
  static let review = Subcommand(
    name: "review", summary: "Answer again the questions that you missed in the lessons."
  ) { _ in
    let course = try Course.find()
    let list = ReviewList(root: course.root) { warning in
      Console.progress(Terminal.standard.wrapped(warning))
    }
    let missed = try MissedQuestion.all(among: list.entries(), in: course)
    guard !missed.isEmpty else {
      Console.say("You have no missed questions to review.")
      Console.say("A lesson asks questions when you add --step: swift run Lesson01 --step")
      return true
    }

    var asker = Asker(terminal: .standard)
    for (index, item) in missed.enumerated() where !asker.hasInputEnded {
      item.introduce(as: "\(index + 1) of \(missed.count)")
      guard let chosen = asker.ask(item.question) else { continue }
      let isCorrect = asker.mark(chosen, of: item.question, answer: item.answer)
      // A question that is missed again is already in the list.
      if isCorrect { try list.record(item.entry, isCorrect: true) }
      if index + 1 < missed.count { asker.pause() }
      Console.say()
    }
    let leftCount = missed.count - asker.correctCount
    let rest = leftCount == 0 ? "Nothing is left to review." : "Left to review: \(leftCount)."
    Console.say("You answered \(asker.correctCount) of \(missed.count) correctly. \(rest)", .bold)
    return asker.correctCount == asker.markedCount
  }
}

/// An entry of the review list, with the question that it names.
private struct MissedQuestion {
  let entry: ReviewList.Entry
  let question: Question
  let answer: Int

  /// In the order of the course. An entry whose question or outcome no longer exists is left out.
  static func all(among entries: [ReviewList.Entry], in course: Course) throws -> [MissedQuestion] {
    var missed: [MissedQuestion] = []
    for id in course.ids {
      let ofLesson = entries.filter { $0.lesson == id }
      let file = course.root / UnitPaths(id).questions
      guard !ofLesson.isEmpty, file.exists else { continue }
      for question in try Question.all(in: file) {
        guard let entry = ofLesson.last(where: { $0.question == question.title }),
          let answer = question.answer(observing: entry.outcome)
        else { continue }
        missed.append(MissedQuestion(entry: entry, question: question, answer: answer))
      }
    }
    return missed
  }

  func introduce(as position: String) {
    Console.say("\(position). Lesson \(entry.lesson), \(question.title)\n", .bold)
    question.introduce(on: .standard)
    if question.dependsOnRun {
      Console.say("The answer can differ between runs. Answer for your own run.\n", indent: 3)
    }
  }
}
