import Foundation

/// The audit could not be done. It is never a verdict on the class.
public struct AuditError: Error, CustomStringConvertible {
  public let description: String

  init(_ description: String) {
    self.description = description
  }
}

/// One of the user's files, and the changes to be made to the copy that gets compiled.
///
/// No change adds or removes a line break, so the copy's line numbers are the user's.
struct SourceFile {
  let path: String
  let tokens: [Token]
  private let bytes: [UInt8]
  private var edits: [(range: Range<Int>, text: String)] = []
  private(set) var additions: [String] = []

  init(path: String, text: String) {
    self.path = path
    bytes = Array(
      text.drop { $0 == "\u{FEFF}" }.map { $0 == "\r\n" || $0 == "\r" ? "\n" : "\($0)" }
        .joined().utf8)
    tokens = Token.scan(bytes)
  }

  init(reading path: String) throws {
    var isFolder: ObjCBool = false
    guard FileManager.default.fileExists(atPath: path, isDirectory: &isFolder) else {
      throw AuditError("There is no file \(path).")
    }
    guard !isFolder.boolValue else {
      throw AuditError("\(path) is a folder. Name the Swift files in it.")
    }
    guard let data = try? FileHandle(forReadingAtPath: path).map({ try $0.readToEnd() ?? Data() })
    else { throw AuditError("\(path) can't be read.") }
    let isWide = data.starts(with: [0xFF, 0xFE]) || data.starts(with: [0xFE, 0xFF])
    // Old projects have a "©" in some 8-bit encoding in every header.
    let text =
      String(data: data, encoding: isWide ? .utf16 : .utf8)
      ?? String(data: data, encoding: .isoLatin1)
    guard let text, !text.contains("\0") else {
      throw AuditError("\(path) is not Swift source in UTF-8.")
    }
    self.init(path: path, text: text)
  }

  var name: String { URL(fileURLWithPath: path).lastPathComponent }
  var lineCount: Int { bytes.count { $0 == UInt8(ascii: "\n") } + 1 }

  func place(_ line: Int) -> String { "\(path):\(line)" }

  mutating func replace(_ tokens: ArraySlice<Token>, with text: String = "") {
    for token in tokens { edits.append((token.bytes, token == tokens.first ? text : "")) }
  }

  mutating func insert(_ text: String, after token: Token) {
    edits.append((token.bytes.upperBound..<token.bytes.upperBound, text))
  }

  /// Adds a line at the end, where it can see what is private to the file.
  mutating func append(_ line: String) {
    additions.append(line)
  }

  func editedText(markingAdditionsWith mark: String) -> String {
    var copy = bytes
    // From the end, so that ranges stay valid, and insertions at one place keep their order.
    for edit in edits.sorted(by: { $0.range.upperBound < $1.range.upperBound }).reversed() {
      copy.replaceSubrange(edit.range, with: edit.text.utf8)
    }
    return ([String(decoding: copy, as: UTF8.self)] + additions.map { "\($0) \(mark)" })
      .joined(separator: "\n") + "\n"
  }
}
