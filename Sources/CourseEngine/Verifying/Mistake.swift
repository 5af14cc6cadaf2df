import Basics
import Foundation

/// A plausible wrong answer, stored in `Mistakes.md` as small edits to the reference.
package struct Mistake: Sendable {
  package let name: String
  /// The title of the check that must fail.
  package let caughtBy: String
  /// Each edit is the lines of a diff: "-" goes, "+" comes, and " " says where.
  private let edits: [[String]]

  package static func all(for exercise: Exercise) throws -> [Mistake] {
    let page = try SourceFile(exercise.root / exercise.paths.mistakes).text
    return page.sections.map { title, body in
      Mistake(
        name: title, caughtBy: body.capture("(?m)^Caught by: (.+)")?.trimmed ?? "",
        edits: body.captures("(?s)```diff\n(.*?)\n```").map { $0[0].lines })
    }
  }

  package func applied(to reference: [SourceFile]) throws -> [SourceFile] {
    guard !edits.isEmpty else { throw CourseError("it has no diff") }
    return try edits.reduce(reference) { files, edit in
      let old = edit.filter { !$0.hasPrefix("+") }.map { String($0.dropFirst()).trimmed }
      let new = edit.filter { !$0.hasPrefix("-") }.map { String($0.dropFirst()) }
      let places = files.flatMap { file in Self.places(of: old, in: file).map { (file, $0) } }
      guard places.count == 1, case (var file, let range) = places[0] else {
        throw CourseError(
          "\"\(old.first ?? "")\" fits \(places.count) places in the reference, not 1")
      }
      var lines = file.text.lines
      lines.replaceSubrange(range, with: new)
      file.text = lines.joined(separator: "\n")
      return files.replaced(by: [file])
    }
  }

  /// Indentation, comments and blank lines don't count, so that an edit can stay small.
  private static func places(of wanted: [String], in file: SourceFile) -> [ClosedRange<Int>] {
    let lines = file.text.lines.map(\.trimmed)
    let code = lines.indices.filter { !lines[$0].isEmpty && !lines[$0].hasPrefix("//") }
    return code.indices.compactMap { start in
      let run = code[start...].prefix(wanted.count)
      guard let last = run.last, run.map({ lines[$0] }) == wanted else { return nil }
      return code[start]...last
    }
  }
}

extension Exercise {
  /// Correct answers of other designs. Each folder holds only the files that differ.
  package func alternatives() throws -> [(name: String, answer: [SourceFile])] {
    try (root / paths.alternatives).children.map { folder in
      (folder.lastPathComponent, try reference().replaced(by: SourceFile.all(in: folder)))
    }
  }
}
