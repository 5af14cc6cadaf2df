import CourseEngine
import Foundation

extension Gradebook {
  private struct Results: Encodable {
    let score: Double
    let output: String
    let outputFormat: String = "text"
    let tests: [Test]
  }

  private struct Test: Encodable {
    let name: String
    let number: String
    let score: Double
    let maxScore: Double
    let status: String
    let output: String
    let outputFormat: String = "text"
    let visibility: String
  }

  /// Gradescope's `results.json` for the only student, as far as grading has come.
  func gradescopeResults() throws -> Data {
    let student = students[0]
    let tests = zip(exercises, student.exercises).flatMap { task, mark in
      task.checks.enumerated().map { index, check in
        let result = mark.checks.dropFirst(index).first
        let passed = result?.status == .passed
        let absence = mark.status == .notGraded ? "Not graded." : mark.message ?? ""
        return Test(
          name: check.label, number: "\(task.id).\(index + 1)", score: passed ? check.points : 0,
          maxScore: check.points, status: passed ? "passed" : "failed",
          output: passed ? "" : result.map { task.advice(on: check, $0) } ?? absence,
          visibility: check.isHidden ? "after_published" : "visible")
      }
    }
    let faults = student.exercises.filter { $0.status == .notGraded }.map {
      "Exercise \($0.id) is NOT GRADED, so this score is not final. It is not your fault: tell "
        + "your instructor. \($0.message ?? "The grader was stopped before it got there.")"
    }
    let files = student.files.sorted { $0.key < $1.key }.map { "Graded \($1) as \($0)." }
    let lines = faults + [hiddenChecksNotice].compactMap { $0 } + student.notes + files
    let encoder = JSONEncoder()
    encoder.keyEncodingStrategy = .convertToSnakeCase
    encoder.outputFormatting = [.prettyPrinted, .sortedKeys]
    return try encoder.encode(
      Results(
        score: tests.map(\.score).reduce(0, +).hundredths, output: lines.joined(separator: "\n"),
        tests: tests))
  }
}
