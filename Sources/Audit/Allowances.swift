import Basics
import Schedules
import SwiftSource

/// The findings that the user has accepted, with `--allow` or with a comment such as
/// `// audit: allow cancel-finishes`.
struct Allowances {
  private struct Comment {
    let path: String
    let line: Int
    /// The lines of the top-level declaration that it stands in, or directly before.
    let scope: ClosedRange<Int>
    let id: String
  }

  private let everywhere: [String]
  private var comments: [Comment] = []

  init(given: [String], in project: Project) {
    everywhere = given.flatMap { $0.components(separatedBy: ",") }.map(\.trimmed)
    for file in project.files where file.text.contains("audit") {
      for (index, text) in file.text.lines.enumerated() {
        guard let list = text.capture(#"(?i)//+\s*audit:\s*allow\s+([\w-]+(?:\s*,\s*[\w-]+)*)"#),
          let scope = file.tokens.statements.first(where: { $0.last?.line ?? 0 > index }),
          let first = scope.first?.line, let last = scope.last?.line
        else { continue }
        comments += list.components(separatedBy: ",").map { id in
          Comment(path: file.path, line: index + 1, scope: first...last, id: id.trimmed)
        }
      }
    }
  }

  /// Whether a finding is accepted at its own line, or at the line of its class.
  func allows(_ id: String, atAnyOf places: [(path: String, line: Int)]) -> Bool {
    everywhere.contains(id)
      || comments.contains { comment in
        comment.id == id
          && places.contains { $0.path == comment.path && comment.scope.contains($0.line) }
      }
  }

  func requireKnown() throws {
    let ids = Fault.allCases.map(\.rawValue)
    let given =
      everywhere.map { ("--allow", $0) } + comments.map { ("\($0.path):\($0.line)", $0.id) }
    for (place, id) in given where !ids.contains(id) {
      let advice = suggestion(for: id, among: ids) ?? "Each finding begins with its id."
      throw CourseError("\(place): there is no finding '\(id)'. \(advice)")
    }
  }
}
