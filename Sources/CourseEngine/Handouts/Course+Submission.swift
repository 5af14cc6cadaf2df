import Basics
import Foundation
import Toolchain

extension Course {
  /// Writes the zip that a student hands in, and returns the answers as they are in it.
  package func pack(_ exercises: [Exercise], into file: URL) throws -> [[SourceFile]] {
    let answers = try exercises.map { try $0.currentAnswer() }
    if file.exists {
      let paths = try file.zippedPaths()
      guard paths?.allSatisfy({ $0.matches(#"^\#(UnitPaths.anyAnswer)/[^/]+\.swift$"#) }) == true
      else {
        throw CourseError(
          "\(file.path) is already there, and is not an earlier submission. Name a new file.")
      }
    }
    try file.parent.withScratchFolder { scratch in
      let paths = try zip(exercises, answers).flatMap {
        try $1.write(to: $0.paths.answer, in: scratch)
      }
      guard !paths.isEmpty else { throw CourseError("These exercises have no Swift files.") }
      try scratch.zip(paths, to: scratch / "answers.zip")
      try file.write(Data(contentsOf: scratch / "answers.zip"))
    }
    return answers
  }
}
