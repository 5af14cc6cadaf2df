import Basics
import Foundation

extension Course {
  /// Adds a copy of unit 04 under another number, so that an instructor begins with something that
  /// passes `verify`. Returns its id and its folders.
  package func addUnit(_ number: String, withLesson: Bool) throws -> (id: String, folders: [String])
  {
    guard let digits = number.capture(#"^(?i:exercise|lesson)?(\d\d?)$"#) else {
      throw CourseError("Give the new exercise a number from 00 to 99, not '\(number)'.")
    }
    let id = digits.count == 1 ? "0" + digits : digits
    let model = UnitPaths("04")
    _ = try exercise(named: model.id).reference()
    func renamed(_ text: String) -> String {
      text.replacing(
        pattern: #"((?:[Ll]esson|Exercise|check|hint) ?|Lesson\(")04"#, with: "$1\\\(id)"
      )
      .replacingOccurrences(of: "AsyncSumOperation", with: "Sum\(id)Operation")
    }
    // The stubs come last, since they are what makes it part of the course.
    var folders = [model.answer, model.solution, model.checks, model.stubs]
    if withLesson { folders.insert(model.lesson, at: 0) }
    if let taken = folders.map(renamed).first(where: { (root / $0).exists }) {
      throw CourseError(
        "\(taken) is already there, and nothing is overwritten. Choose another number.")
    }
    var manifest = try Manifest(in: root)
    for folder in folders {
      try (root / renamed(folder)).create { copy in
        for path in (root / folder).filesBelow() where !path.hasPrefix("Levels/") {
          // The folder of exercise 04 may hold somebody's answer.
          let isAnswer = folder == model.answer && !path.hasSuffix(".md")
          let source = root / (isAnswer ? model.stubs : folder) / path
          guard source.exists else { continue }
          var text = try SourceFile(source).text
            .replacing(pattern: #"(?s)To make a program fail.*?```\n\n"#, with: "")
          if !withLesson { text = Self.withoutLesson(text) }
          try (copy / renamed(path)).write(renamed(text))
        }
      }
    }
    manifest.units[id] = manifest.units["04"]?.replacingOccurrences(of: "04", with: id)
    try manifest.write(in: root)
    return (id, folders.map(renamed))
  }

  /// A check then sends students to a heading in the task.
  private static func withoutLesson(_ text: String) -> String {
    text.replacing(pattern: #"read:\s+"[^"]+""#, with: #"read: "The task""#)
      .replacing(pattern: #"After \[Lesson 04\]\S+ "#, with: "## The task\n\n")
  }
}
