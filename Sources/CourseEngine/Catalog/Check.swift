import Basics
import SwiftSource

/// A test method that calls `check(_:points:read:_:)`, as written in a check file.
package struct Check: Equatable, Sendable {
  package let file: String
  package let suite: String
  package let method: String
  package let title: String
  package let points: Int
  /// The heading to read in the lesson.
  package let section: String
  /// Whether it runs under the explorer, as well as on real threads.
  package internal(set) var isExplored: Bool = false

  /// What its program is told, to run it.
  var name: String { "\(suite).\(method)" }

  /// Nil unless the method makes one call of `check`, with literals.
  fileprivate init?(_ method: Outline.Member, in source: SourceFile) {
    let body = method.body ?? []
    let calls = body.outermost().filter { body[$0].text == "check" && body.text(at: $0 + 1) == "(" }
    guard calls.count == 1 else { return nil }
    let arguments = body.inside(bracketAt: calls[0] + 1).splitAtCommas().map(Array.init)
    guard arguments.prefix(3).map(\.count) == [1, 3, 3],
      let title = arguments[0][0].string(in: source.text),
      let points = Int(arguments[1][2].text), points < 1_000_000,
      let section = arguments[2][2].string(in: source.text)
    else { return nil }
    file = source.name
    suite = method.owner
    self.method = method.name
    self.title = title
    self.points = points
    self.section = section
  }
}

/// A file of checks, or of their helpers.
struct CheckFile {
  let source: SourceFile
  private let outline: Outline

  init(_ source: SourceFile) {
    self.source = source
    outline = Outline([EditedFile(source)])
  }

  var realSuites: [String] { subclasses(of: "ExerciseChecks") }
  var exploredSuites: [String] { subclasses(of: "ExploredChecks") }

  /// - Parameter suites: Those of every file, since a suite may have extensions in any of them.
  func checks(in suites: [String]) throws -> [Check] {
    try outline.members.filter(isTest).map { method in
      guard suites.contains(method.owner), let check = Check(method, in: source) else {
        throw CourseError(
          """
          \(source.name): \(method.name) must be in a subclass of ExerciseChecks, and make one call \
          with literals like these: try check("Title", points: 1, read: "Heading"). See \
          Tests/README.md.
          """)
      }
      return check
    }
  }

  private func isTest(_ member: Outline.Member) -> Bool {
    let isInClass = member.isInExtension || outline.kinds[member.owner] == "class"
    return isInClass && member.keyword == "func" && member.name.hasPrefix("test")
      && member.parameters.isEmpty
  }

  private func subclasses(of parent: String) -> [String] {
    outline.classes.filter { $0.parent == parent }.map(\.name)
  }
}
