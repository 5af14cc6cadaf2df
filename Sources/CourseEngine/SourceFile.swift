import Foundation

/// A Swift file as it was at one moment. Builds use this copy, so a later save can't confuse them.
package struct SourceFile: Equatable, Sendable {
  package let name: String
  package var text: String

  /// Drops a byte order mark, and turns every kind of line end into a line feed.
  package init(name: String, text: String) {
    self.name = name
    self.text = String(text.unicodeScalars.drop { $0 == "\u{FEFF}" })
    if text.utf8.contains(13) {
      self.text = self.text.replacingOccurrences(of: "\r\n", with: "\n")
        .replacingOccurrences(of: "\r", with: "\n")
    }
  }

  /// Reads UTF-8, or UTF-16 with a byte order mark. Stray bytes in a comment don't spoil a file.
  package init(name: String, data: Data) {
    let isUTF16 = data.starts(with: [0xFF, 0xFE]) || data.starts(with: [0xFE, 0xFF])
    let text = isUTF16 ? String(data: data, encoding: .utf16) : nil
    self.init(name: name, text: text ?? String(decoding: data, as: UTF8.self))
  }

  package init(_ file: URL) throws {
    do {
      self.init(name: file.lastPathComponent, data: try Data(contentsOf: file))
    } catch {
      throw CourseError("Can't read \(file.path): \(error.localizedDescription)")
    }
  }

  /// The Swift files directly in `folder`, by name. None if there is no such folder.
  package static func all(in folder: URL) throws -> [SourceFile] {
    try folder.children.filter { $0.pathExtension == "swift" }.map(SourceFile.init)
  }

  /// Whether the two differ in nothing but spacing.
  package func saysTheSame(as other: SourceFile) -> Bool {
    self == other || words == other.words
  }

  /// The modules that it imports.
  package var imports: Set<String> {
    Set(
      text.captures(#"(?m)^(?:@\w+ )*import (?:(?:class|struct|enum|func) )?(\w+)"#).map { $0[0] })
  }

  private var words: [Substring] { text.split(whereSeparator: \.isWhitespace) }
}

extension [SourceFile] {
  /// These files, with each of `others` in place of the one of its name.
  package func replaced(by others: [SourceFile]) -> [SourceFile] {
    (filter { file in !others.contains { $0.name == file.name } } + others)
      .sorted { $0.name < $1.name }
  }

  /// Returns the files' paths, relative to `root`.
  @discardableResult
  package func write(to folder: String, in root: URL) throws -> [String] {
    try map { file in
      try (root / folder / file.name).write(file.text)
      return "\(folder)/\(file.name)"
    }
  }

  package var fingerprint: String { Fingerprint.of(flatMap { [$0.name, $0.text] }) }
}
