import Basics

/// A word or a mark of Swift source. Comments are dropped, and a string is the one token `""`.
package struct Token: Equatable, Sendable {
  package let text: String
  package let line: Int
  /// Where it is in the UTF-8 of its file.
  package let bytes: Range<Int>

  package var isWord: Bool { text.utf8.first.map(Lexer.isWordByte) ?? false }

  package static func scan(_ source: String) -> [Token] {
    var lexer = Lexer(bytes: Array(source.utf8))
    var tokens: [Token] = []
    while let token = lexer.next() { tokens.append(token) }
    return tokens
  }

  /// What a string literal of one line says. Nil for any other token, or one that interpolates.
  package func string(in source: String) -> String? {
    let literal = String(
      decoding: source.utf8.dropFirst(bytes.lowerBound).prefix(bytes.count), as: UTF8.self)
    if let raw = literal.captures(##"^(#+)"((?!.*\\#).+)"\1$"##).first { return raw[1] }
    return literal.capture(#"^"((?:[^"\\\n]|\\["'\\])+)"$"#)?.replacing(
      pattern: #"\\(.)"#, with: "$1")
  }
}

/// A part of a file. Its indices are those of the whole file's tokens.
package typealias Tokens = ArraySlice<Token>
