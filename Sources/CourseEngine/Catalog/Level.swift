import Basics
import Foundation

/// A level of `course play`: a short program that fails in some order, and its fixed version.
///
/// It is a file in a lesson's `Levels` folder. Its first comment gives the goal, and after a line
/// `// Won:` what the player has shown. `#if FIXED` holds the lines that differ.
package struct Level: Sendable {
  package let name: String
  package let lesson: String
  package let goal: String
  package let moral: String
  package let faulty: SourceFile
  package let fixed: SourceFile

  init(_ file: SourceFile, lesson: String) {
    self.lesson = lesson
    // A number in front only puts a lesson's levels in order.
    name = file.name.replacing(pattern: #"^\d+-|\.swift$"#, with: "")
    let comment = file.text.lines.prefix { $0.hasPrefix("//") }
    let parts = comment.map { String($0.dropFirst(2)).trimmed }.joined(separator: " ").components(
      separatedBy: "Won:")
    goal = parts[0].trimmed
    moral = parts.dropFirst().joined().trimmed
    let code = file.text.lines.dropFirst(comment.count).drop(while: \.isEmpty)
    faulty = SourceFile(name: "\(name).swift", text: Self.version(of: code, isFixed: false))
    fixed = SourceFile(name: "\(name).swift", text: Self.version(of: code, isFixed: true))
  }

  private static func version(of lines: ArraySlice<String>, isFixed: Bool) -> String {
    var isTaken: Bool?
    var kept: [String] = []
    for line in lines {
      switch line.trimmed {
      case "#if FIXED": isTaken = isFixed
      case "#if !FIXED": isTaken = !isFixed
      case "#else": isTaken?.toggle()
      case "#endif": isTaken = nil
      default:
        if isTaken != false { kept.append(isTaken == nil ? line : String(line.dropFirst(2))) }
      }
    }
    return kept.joined(separator: "\n").trimmed
  }
}

extension Course {
  /// In the order of the lessons.
  package func levels() throws -> [Level] {
    try ids.flatMap { id in
      try SourceFile.all(in: root / UnitPaths(id).levels).map { Level($0, lesson: id) }
    }
  }

  /// By its name, or by its number in the list.
  package func level(named name: String) throws -> Level {
    let all = try levels()
    if let level = all.first(where: { $0.name == name.lowercased() }) { return level }
    if let number = Int(name), (1..<all.count + 1).contains(number) { return all[number - 1] }
    let advice =
      suggestion(for: name, among: all.map(\.name)) ?? "For the list: swift run course play"
    throw CourseError("There is no level '\(name)'. \(advice)")
  }
}
