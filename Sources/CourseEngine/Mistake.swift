import Foundation

/// A plausible wrong answer, stored in `Mistakes.md` as small edits to the reference.
package struct Mistake: Sendable {
  package let name: String
  /// The title of the check that must fail.
  package let caughtBy: String
  /// Each edit is the lines of a diff: "-" goes, "+" comes, and " " says where.
  private let edits: [[String]]

  package static func all(for exercise: Exercise) throws -> [Mistake] {
    let page = try SourceFile(exercise.solutionFolder / "Mistakes.md").text
    return page.sections.map { title, body in
      Mistake(
        name: title, caughtBy: body.captures("(?m)^Caught by: (.+)").first?[0].trimmed ?? "",
        edits: body.captures("(?s)```diff\n(.*?)\n```").map { $0[0].lines })
    }
  }

  package func applied(to reference: [SourceFile]) throws -> [SourceFile] {
    guard !edits.isEmpty else { throw CourseError("it has no diff") }
    return try edits.reduce(reference) { files, edit in
      let wanted = edit.filter { !$0.hasPrefix("+") }.map { String($0.dropFirst()).trimmed }
      let places = files.flatMap { file in
        // Indentation, comments and blank lines don't count, so that an edit can stay small.
        let code = file.text.lines.map(\.trimmed).enumerated()
          .filter { !$1.isEmpty && !$1.hasPrefix("//") }
        return code.indices.map { Array(code[$0...].prefix(wanted.count)) }
          .filter { !wanted.isEmpty && $0.map(\.element) == wanted }
          .map { (file: file, lines: $0[0].offset...$0[$0.count - 1].offset) }
      }
      guard places.count == 1, let place = places.first else {
        throw CourseError(
          "\"\(wanted.first ?? "")\" fits \(places.count) places in the reference, not 1")
      }
      var lines = place.file.text.lines
      lines.replaceSubrange(
        place.lines, with: edit.filter { !$0.hasPrefix("-") }.map { String($0.dropFirst()) })
      return files.replaced(by: [
        SourceFile(name: place.file.name, text: lines.joined(separator: "\n"))
      ])
    }
  }
}

extension Exercise {
  /// Right answers of other designs. Each folder holds only the files that differ.
  package func alternatives() throws -> [(name: String, answer: [SourceFile])] {
    try (solutionFolder / "Alternatives").children.map {
      ($0.lastPathComponent, try reference().replaced(by: SourceFile.all(in: $0)))
    }
  }
}
