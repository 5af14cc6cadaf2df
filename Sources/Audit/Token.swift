/// A word or a mark of Swift source. Comments are dropped, and a string is the one token `""`.
struct Token: Equatable {
  let text: String
  let line: Int
  let bytes: Range<Int>

  var isWord: Bool { text.utf8.first.map(Scanner.isWordByte) ?? false }

  static func scan(_ bytes: [UInt8]) -> [Token] {
    var scanner = Scanner(bytes: bytes)
    var tokens: [Token] = []
    while let token = scanner.next() { tokens.append(token) }
    return tokens
  }
}

private struct Scanner {
  let bytes: [UInt8]
  var index: Int = 0
  var line: Int = 1

  static func isWordByte(_ byte: UInt8) -> Bool {
    let character = Character(Unicode.Scalar(byte))
    return byte >= 0x80 || character.isLetter || character.isNumber || "_$@#`".contains(character)
  }

  mutating func next() -> Token? {
    skipBlanksAndComments()
    guard index < bytes.count else { return nil }
    let (start, firstLine) = (index, line)
    if skipString() { return Token(text: "\"\"", line: firstLine, bytes: start..<index) }
    if Self.isWordByte(bytes[index]) {
      while index < bytes.count, Self.isWordByte(bytes[index]) { advance() }
    } else if !take("->") {
      advance()
    }
    let text = String(decoding: bytes[start..<index], as: UTF8.self)
    return Token(text: text, line: firstLine, bytes: start..<index)
  }

  private mutating func skipBlanksAndComments() {
    while index < bytes.count {
      if bytes[index] <= UInt8(ascii: " ") {
        advance()
      } else if take("//") {
        while index < bytes.count, !take("\n") { advance() }
      } else if take("/*") {
        var depth = 1
        while depth > 0, index < bytes.count {
          if take("/*") { depth += 1 } else if take("*/") { depth -= 1 } else { advance() }
        }
      } else {
        return
      }
    }
  }

  private mutating func skipString() -> Bool {
    let hashes = String(repeating: "#", count: bytes[index...].prefix { $0 == 0x23 }.count)
    guard let quote = ["\"\"\"", "\""].first(where: { take(hashes + $0) }) else { return false }
    while index < bytes.count, !take(quote + hashes) {
      if quote == "\"", take("\n") { break }  // Unclosed: the compiler will say so.
      if take("\\\(hashes)(") {
        var depth = 1
        while depth > 0, let token = next() { depth += ["(": 1, ")": -1][token.text] ?? 0 }
      } else {
        _ = take("\\\(hashes)")
        advance()
      }
    }
    return true
  }

  private mutating func take(_ text: String) -> Bool {
    guard bytes[index...].starts(with: text.utf8) else { return false }
    for _ in text.utf8 { advance() }
    return true
  }

  private mutating func advance() {
    guard index < bytes.count else { return }
    if bytes[index] == UInt8(ascii: "\n") { line += 1 }
    index += 1
  }
}

extension ArraySlice<Token> {
  var texts: [String] { map(\.text) }

  /// The tokens as code, on one line.
  var code: String {
    zip([nil] + map(Optional.some), self).map { before, token in
      (before.map { $0.bytes.upperBound < token.bytes.lowerBound } == true ? " " : "") + token.text
    }.joined()
  }

  func has(_ text: String) -> Bool { contains { $0.text == text } }

  func text(at index: Int) -> String? { indices.contains(index) ? self[index].text : nil }

  /// What stands between the bracket at `index` and its partner.
  func inside(bracketAt index: Int) -> ArraySlice<Token> {
    let opening = self[index].text
    let closing = ["(": ")", "[": "]", "{": "}", "<": ">"][opening]
    var depth = 0
    for position in index..<endIndex {
      depth += self[position].text == opening ? 1 : self[position].text == closing ? -1 : 0
      if depth == 0 { return self[(index + 1)..<position] }
    }
    return self[(index + 1)...]
  }

  /// The indices of the tokens that no bracket encloses.
  func outermost(brackets: String = "([{") -> [Int] {
    var (found, index) = ([Int](), startIndex)
    while index < endIndex {
      found.append(index)
      let opens = self[index].text.count == 1 && brackets.contains(Character(self[index].text))
      index = opens ? inside(bracketAt: index).endIndex + 1 : index + 1
    }
    return found
  }

  /// Splits a list of types or parameters.
  func splitAtCommas() -> [ArraySlice<Token>] {
    let commas = outermost(brackets: "([{<").filter { self[$0].text == "," }
    return zip([startIndex - 1] + commas, commas + [endIndex]).map { self[($0 + 1)..<$1] }
      .filter { !$0.isEmpty }
  }
}
