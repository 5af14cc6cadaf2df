import Basics
import Foundation
import Toolchain

extension Gradebook {
  /// Everybody's feedback, under the names by which the platform hands each file to its student.
  /// Nil if no platform takes any.
  func feedbackZip(title: String, scratch: URL) throws -> Data? {
    let entries = students.compactMap { student in student.pathInZip.map { ($0, student) } }
    guard !entries.isEmpty, Command.locate("zip") != nil else { return nil }
    return try scratch.withScratchFolder { work in
      for (path, student) in entries {
        var data = Data(feedback(for: student, title: title).utf8)
        // Canvas gives the file the name of the upload, so it must be of that kind.
        if path.lowercased().hasSuffix(".zip") {
          try (work / "inner/feedback.txt").write(data)
          data = try (work / "inner").zipped(in: work)
        }
        try (work / "all" / path).write(data)
      }
      return try (work / "all").zipped(in: work)
    }
  }
}

extension Gradebook.Student {
  fileprivate var pathInZip: String? {
    var path = returnPath
    if layout == .moodle, !isAbsent {
      let safeName = name.replacing(pattern: #"[_/\\]|^[.~]"#, with: " ").trimmed
      path = "\(safeName.prefix(40))_\(id)_assignsubmission_file_/feedback.txt"
    }
    return path.flatMap { $0.utf8.count < 250 ? $0 : nil }
  }
}

extension URL {
  /// The same files give the same bytes.
  fileprivate func zipped(in scratch: URL) throws -> Data {
    let paths = filesBelow()
    for path in paths {
      let date = Date(timeIntervalSinceReferenceDate: 86_400)
      try FileManager.default.setAttributes(
        [.modificationDate: date], ofItemAtPath: (self / path).path)
    }
    let archive = scratch / "\(UUID().uuidString).zip"
    try zip(paths, to: archive)
    return try Data(contentsOf: archive)
  }
}
