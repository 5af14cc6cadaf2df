import Basics
import Foundation

/// `Package.swift`, with the entries of its catalog set apart.
struct Manifest {
  /// Each `Unit(…),` with its line end, by exercise.
  var units: [String: String] = [:]
  private let before: String
  private let after: String

  init(in root: URL) throws {
    let file = root / "Package.swift"
    let parts = try SourceFile(file).text.captures(
      #"(?sm)\A(.*\nlet catalog: \[Unit\] = \[\n)(.*?)(^\]\n.*)"#)
    guard let parts = parts.first else {
      throw CourseError("Can't find the catalog in \(file.path).")
    }
    before = parts[0]
    after = parts[2]
    for entry in parts[1].captures(#"(?s)( *Unit\(\s*"(\d+)".*?\))"#) {
      units[entry[1]] = entry[0] + ",\n"
    }
  }

  func write(in root: URL) throws {
    try (root / "Package.swift").write(before + units.sorted(by: <).map(\.value).joined() + after)
  }
}
