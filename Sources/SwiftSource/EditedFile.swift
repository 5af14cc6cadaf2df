import Basics
import Foundation

/// A Swift file, and the changes to be made to a copy of it.
///
/// No change adds or removes a line break, so the copy's line numbers are the author's.
package struct EditedFile: Sendable {
  package let path: String
  package let text: String
  package let tokens: Tokens
  private let bytes: [UInt8]
  /// By the index of the token that is replaced, followed or preceded.
  private var replacements: [Int: String] = [:]
  private var insertions: [Int: String] = [:]
  private var prefixes: [Int: String] = [:]
  /// Lines to add at the end, where they can see what is private to the file.
  package var additions: [String] = []

  package init(path: String, text: String) {
    self.path = path
    self.text = text
    bytes = Array(text.utf8)
    tokens = Token.scan(text)[...]
  }

  package init(_ file: SourceFile) {
    self.init(path: file.name, text: file.text)
  }

  package var name: String { NSString(string: path).lastPathComponent }

  package func place(_ line: Int) -> String { "\(path):\(line)" }

  /// The source of `tokens` on one line, without comments.
  package func source(of tokens: Tokens) -> String {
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

  /// The source of `tokens` as it is written, with its comments and line breaks.
  package func verbatim(_ tokens: Tokens) -> String {
    String(decoding: bytes[span(of: tokens)], as: UTF8.self)
  }

  /// The whole text, with `new` in place of `tokens`. Unlike the other changes, it may move lines.
  package func text(replacing tokens: Tokens, with new: String) -> String {
    var copy = bytes
    copy.replaceSubrange(span(of: tokens), with: new.utf8)
    return String(decoding: copy, as: UTF8.self)
  }

  private func span(of tokens: Tokens) -> Range<Int> {
    guard let first = tokens.first, let last = tokens.last else { return 0..<0 }
    return first.bytes.lowerBound..<last.bytes.upperBound
  }

  package mutating func replace(_ tokens: Tokens, with text: String = "") {
    for index in tokens.indices { replacements[index] = index == tokens.startIndex ? text : "" }
  }

  package mutating func replace(tokenAt index: Int, with text: String = "") {
    replacements[index] = text
  }

  /// Inserts `text` directly after the token that comes before `index`.
  package mutating func insert(_ text: String, before index: Int) {
    insertions[index - 1, default: ""] += text
  }

  /// Inserts a statement directly before the token at `index`, which may begin a line.
  package mutating func insertStatement(_ text: String, at index: Int) {
    let previous = tokens[index - 1]
    let needsSeparator =
      previous.line == tokens[index].line && !["{", ";", "in"].contains(previous.text)
    prefixes[index, default: ""] += "\(needsSeparator ? "; " : "")\(text) "
  }

  package var edited: SourceFile {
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
  package var applied: EditedFile { EditedFile(path: path, text: edited.text) }
}
