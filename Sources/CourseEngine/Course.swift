import Foundation

/// A checkout or handout of the course, and the exercises in it.
package struct Course: Sendable {
  package let root: URL
  package let ids: [String]

  package init(root: URL) throws {
    self.root = root.resolvingSymlinksInPath()
    ids = (root / "Exercises/.stubs").children.map(\.lastPathComponent)
      .filter { $0.hasPrefix("Exercise") }.map { String($0.dropFirst("Exercise".count)) }
    guard !ids.isEmpty else {
      throw CourseError("\(root.path) is not the course: it has no Exercises/.stubs folder.")
    }
  }

  /// The course that `COURSE_ROOT` names, or that holds the current folder or this program.
  /// - Parameter orBuiltFrom: Whether the checkout that this program was built from will do, too.
  package static func find(orBuiltFrom: Bool = false) throws -> Course {
    if let path = ProcessInfo.processInfo.environment["COURSE_ROOT"] {
      return try Course(root: URL(fileURLWithPath: path))
    }
    let here = URL(fileURLWithPath: FileManager.default.currentDirectoryPath)
    let origins = orBuiltFrom ? [URL(fileURLWithPath: #filePath)] : []
    for var folder in [here, Bundle.main.bundleURL] + origins {
      for _ in folder.pathComponents {
        if (folder / "Exercises/.stubs").exists { return try Course(root: folder) }
        folder.deleteLastPathComponent()
      }
    }
    throw CourseError(
      "\(here.path) is not inside the course. Go to its folder, or set COURSE_ROOT to it.")
  }

  /// What can be built again at any time.
  package var cache: URL { (root / ".build/course").resolvingSymlinksInPath() }
  /// What belongs to the student: progress and backups.
  package var studentFolder: URL { root / ".course" }

  package func exercises() throws -> [Exercise] {
    try ids.map { try Exercise(id: $0, root: root) }
  }

  /// `4`, `04`, `Exercise04` and `Exercises/Exercise04/` all name one exercise.
  package func exercise(named name: String) throws -> Exercise {
    let last = name.split(separator: "/").last.map(String.init) ?? name
    let number = last.captures(#"^(?i:exercise|lesson)?\s*(\d+)$"#).first.flatMap { Int($0[0]) }
    if let id = ids.first(where: { Int($0) == number }) { return try Exercise(id: id, root: root) }
    let digits = last.filter(\.isNumber)
    let guess =
      ids.first { Int($0) == Int(digits) || $0 == String(digits.reversed()) }
      ?? number.flatMap { number in ids.last { Int($0) ?? 0 <= number } ?? ids.first }
    throw CourseError(
      "There is no exercise '\(name)'. They run from \(ids[0]) to \(ids[ids.count - 1])."
        + (guess.map { " Did you mean \($0)?" } ?? ""))
  }
}
