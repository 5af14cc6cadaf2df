/// Every command reads the checks with it, unoptimised, so it compares single bytes where it can.
struct Lexer {
  let bytes: [UInt8]
  var index: Int = 0
  var line: Int = 1
  /// How many interpolations are open. Without a limit, a file could use up the stack.
  var nesting: Int = 0

  private static let wordBytes: [Bool] = (0...UInt8.max).map { byte in
    let character = Character(Unicode.Scalar(byte))
    return byte >= 0x80 || character.isLetter || character.isNumber || "_$@#`".contains(character)
  }

  static func isWordByte(_ byte: UInt8) -> Bool { wordBytes[Int(byte)] }

  mutating func next() -> Token? {
    skipBlanksAndComments()
    guard index < bytes.count else { return nil }
    let start = index
    let firstLine = line
    if skipString() { return Token(text: "\"\"", line: firstLine, bytes: start..<index) }
    while index < bytes.count, Self.isWordByte(bytes[index]) { index += 1 }
    if index == start, !take("->") { advance() }
    let text = String(decoding: bytes[start..<index], as: UTF8.self)
    return Token(text: text, line: firstLine, bytes: start..<index)
  }

  private mutating func skipBlanksAndComments() {
    while index < bytes.count {
      if bytes[index] <= 0x20 {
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
    let start = index
    while take("#") {}
    let hashes = index - start
    let isMultiline = take("\"\"\"")
    guard isMultiline || take("\"") else {
      index = start
      return false
    }
    while index < bytes.count, !take(isMultiline ? "\"\"\"" : "\"", andHashes: hashes) {
      if !isMultiline, take("\n") { break }  // Unclosed: the compiler will say so.
      if take("\\", andHashes: hashes), nesting < 50, take("(") {
        nesting += 1
        defer { nesting -= 1 }
        var depth = 1
        while depth > 0, let token = next() { depth += ["(": 1, ")": -1][token.text] ?? 0 }
      } else {
        advance()
      }
    }
    return true
  }

  private mutating func take(_ text: StaticString, andHashes hashes: Int = 0) -> Bool {
    guard index < bytes.count, bytes[index] == text.utf8Start[0] else { return false }
    let wanted = Array("\(text)".utf8) + Array(repeating: UInt8(ascii: "#"), count: hashes)
    guard bytes[index...].starts(with: wanted) else { return false }
    for _ in wanted { advance() }
    return true
  }

  private mutating func advance() {
    guard index < bytes.count else { return }
    if bytes[index] == 0x0A { line += 1 }
    index += 1
  }
}
