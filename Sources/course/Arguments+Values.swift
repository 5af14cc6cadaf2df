import Basics
import CourseEngine
import Foundation

func location(_ path: String) -> URL {
  URL(fileURLWithPath: path).absoluteURL.standardized
}

extension Arguments {
  /// The file that `--html` names. It must not be one with somebody's code.
  func page() throws -> URL? {
    guard let page = value("--html").map({ URL(fileURLWithPath: $0) }) else { return nil }
    guard page.pathExtension.lowercased() != "swift" else {
      throw CourseError(
        "--html would overwrite \(page.lastPathComponent). Give a name that ends in .html.")
    }
    return page
  }

  /// The exercises that the plain arguments name, or all of them if there are none.
  func exercises(in course: Course) throws -> [Exercise] {
    try (plain.isEmpty ? course.ids : plain).map(course.exercise)
  }

  func number(_ flag: String, in range: ClosedRange<Int>) throws -> Int? {
    try value(flag).map { word in
      if let number = Int(word), range.contains(number) { return number }
      throw CourseError(
        "\(flag) takes a number from \(range.lowerBound) to \(range.upperBound), not '\(word)'.")
    }
  }
}
