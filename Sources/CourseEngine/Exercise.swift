import Foundation

/// One exercise as the course defines it. Nothing here comes from a file that students edit.
package struct Exercise: Sendable {
  package let id: String
  package let title: String
  package let stubs: [SourceFile]
  package private(set) var checkFiles: [SourceFile] = []
  package private(set) var checks: [Check] = []
  private let root: URL

  init(id: String, root: URL) throws {
    let heading = (try? SourceFile(root / "Exercises/Exercise\(id)/README.md"))?.text.lines[0]
    try self.init(
      id: id, title: heading?.captures(": (.+)").first?[0] ?? "Exercise \(id)", root: root,
      stubs: SourceFile.all(in: root / "Exercises/.stubs/Exercise\(id)"),
      checkFiles: SourceFile.all(in: root / "Tests/Exercise\(id)Checks"))
  }

  init(id: String, title: String, root: URL, stubs: [SourceFile], checkFiles: [SourceFile]) throws {
    (self.id, self.title, self.root, self.stubs) = (id, title, root, stubs)
    try addChecks(from: checkFiles)
    guard !checks.isEmpty else { throw CourseError("Tests/\(module)Checks has no checks.") }
  }

  package var module: String { "Exercise\(id)" }
  /// Relative to the course.
  package var path: String { "Exercises/\(module)" }
  package var lessonPage: String { "Lessons/Lesson\(id)/README.md" }
  package var solutionFolder: URL { root / "Solutions/\(module)" }
  package var maxPoints: Int { checks.map(\.points).reduce(0, +) }

  /// Adds the checks in `files`, such as an instructor's hidden ones.
  package mutating func addChecks(from files: [SourceFile]) throws {
    for file in files {
      guard !checkFiles.contains(where: { $0.name == file.name }) else {
        throw CourseError(
          "\(module) already has a check file named \(file.name). Rename the new one.")
      }
      checkFiles.append(file)
      for check in try Check.all(in: file) {
        guard !checks.contains(where: { $0.title == check.title }) else {
          throw CourseError("\(file.name): \(module) already has a check \"\(check.title)\".")
        }
        checks.append(check)
      }
    }
  }

  /// What is in the student's folder now.
  package func currentAnswer() throws -> [SourceFile] {
    try SourceFile.all(in: root / path)
  }

  package func reference() throws -> [SourceFile] {
    let files = try SourceFile.all(in: solutionFolder)
    guard !files.isEmpty else {
      throw CourseError("This copy of the course has no reference answer for exercise \(id).")
    }
    return files
  }

  package func isUntouched(_ answer: [SourceFile]) -> Bool {
    stubs.allSatisfy { stub in answer.contains { $0.name == stub.name && $0.saysTheSame(as: stub) }
    }
  }

  /// The hints for a check, from a nudge to nearly the answer.
  package func hints(for check: Check) -> [String] {
    let page = (try? SourceFile(root / path / "Hints.md"))?.text ?? ""
    let body = page.sections.first { $0.title == check.title }?.body ?? ""
    return body.captures(#"(?m)^\d\. (.+(?:\n +\S.*)*)"#).map {
      $0[0].lines.map(\.trimmed).joined(separator: " ")
    }
  }
}

/// A test method that calls `check(_:points:read:_:)`, as written in a check file.
package struct Check: Equatable, Sendable {
  package let file: String
  package let suite: String
  package let method: String
  package let title: String
  package let points: Int
  /// The heading to read in the lesson.
  package let section: String

  static func all(in file: SourceFile) throws -> [Check] {
    let literal = #""((?:[^"\\\n]|\\["\\])+)""#
    let call = #"try check\(\s*\#(literal),\s*points: (\d{1,6}),\s*read: \#(literal)"#
    let pattern =
      #"(?m)^(?:final )?class (\w+): ExerciseChecks|^\s*func (test\w*)\(\)[^{]*\{\s*(?:\#(call))?"#
    var suite = ""
    return try file.text.captures(pattern).compactMap { groups in
      guard groups[0].isEmpty else {
        suite = groups[0]
        return nil
      }
      guard let points = Int(groups[3]), !suite.isEmpty else {
        throw CourseError(
          """
          \(file.name): \(groups[1]) must be in a subclass of ExerciseChecks, and begin with \
          try check("Title", points: 1, read: "Heading"). See Tests/README.md.
          """)
      }
      let (title, section) = (unescaped(groups[2]), unescaped(groups[4]))
      return Check(
        file: file.name, suite: suite, method: groups[1], title: title, points: points,
        section: section)
    }
  }

  private static func unescaped(_ literal: String) -> String {
    literal.replacingOccurrences(of: #"\\(.)"#, with: "$1", options: .regularExpression)
  }
}
