import Basics
import Building
import Foundation

/// One of the user's files, and the changes to be made to the copy that gets compiled.
///
/// No change adds or removes a line break, so the copy's line numbers are the user's.
struct EditedFile: Sendable {
  let path: String
  let components: [String]
  let text: String
  let tokens: ArraySlice<Token>
  let importsLibrary: Bool
  private let bytes: [UInt8]
  /// By the index of the token that is replaced, followed or preceded.
  private var replacements: [Int: String] = [:]
  private var insertions: [Int: String] = [:]
  private var prefixes: [Int: String] = [:]
  /// Lines to add at the end, where they can see what is private to the file.
  var additions: [String] = []

  init(path: String, text: String) {
    self.path = path
    self.text = text
    components = URL(fileURLWithPath: path).standardized.pathComponents
    bytes = Array(text.utf8)
    tokens = Token.scan(text)[...]
    importsLibrary = SourceFile(name: "", text: text).imports.contains("AsyncOperations")
  }

  init(reading path: String) throws {
    let text = try SourceFile(URL(fileURLWithPath: path)).text
    guard !text.utf8.contains(0) else { throw CourseError("\(path) is not Swift source in UTF-8.") }
    self.init(path: path, text: text)
  }

  var name: String { components[components.count - 1] }

  func place(_ line: Int) -> String { "\(path):\(line)" }

  /// The source of `tokens` on one line, without comments.
  func source(of tokens: ArraySlice<Token>) -> String {
    var text = ""
    for index in tokens.indices {
      if index > tokens.startIndex,
        tokens[index - 1].bytes.upperBound < tokens[index].bytes.lowerBound
      {
        text += " "
      }
      let written = String(decoding: bytes[tokens[index].bytes], as: UTF8.self)
      text += written.contains("\n") ? tokens[index].text : written
    }
    return text
  }

  mutating func replace(_ tokens: ArraySlice<Token>, with text: String = "") {
    for index in tokens.indices { replacements[index] = index == tokens.startIndex ? text : "" }
  }

  /// Inserts `text` directly after the token that comes before `index`.
  mutating func insert(_ text: String, before index: Int) {
    insertions[index - 1, default: ""] += text
  }

  /// Inserts a statement directly before the token at `index`, which may begin a line.
  mutating func insertStatement(_ text: String, at index: Int) {
    let previous = tokens[index - 1]
    let needsSeparator =
      previous.line == tokens[index].line && !["{", ";", "in"].contains(previous.text)
    prefixes[index, default: ""] += "\(needsSeparator ? "; " : "")\(text) "
  }

  var edited: SourceFile {
    var copy: [UInt8] = []
    var position = 0
    for index in Set(replacements.keys).union(insertions.keys).union(prefixes.keys).sorted() {
      let range = tokens[index].bytes
      copy += bytes[position..<range.lowerBound]
      copy += prefixes[index, default: ""].utf8
      if let text = replacements[index] {
        copy += Array(text.utf8) + bytes[range].filter { $0 == UInt8(ascii: "\n") }
      } else {
        copy += bytes[range]
      }
      copy += insertions[index, default: ""].utf8
      position = range.upperBound
    }
    copy += bytes[position...]
    let lines = [String(decoding: copy, as: UTF8.self)] + additions
    return SourceFile(name: name, text: lines.joined(separator: "\n"))
  }

  /// The file with its changes made, ready for more.
  var applied: EditedFile { EditedFile(path: path, text: edited.text) }
}
