import Basics
import SwiftSource
import Toolchain

/// The names that a Swift file offers to other files, and the words that it uses.
struct Declarations {
  let topLevel: Set<String>
  /// The members that it adds to other types.
  let inExtensions: Set<String>
  let words: Set<String>

  init(in file: SourceFile) {
    let tokens = Token.scan(file.text)[...]
    let statements = tokens.statements
    let extensions = statements.filter { $0.keyword == "extension" }
    words = Set(tokens.texts)
    topLevel = Self.names(in: statements)
    inExtensions = Self.names(in: extensions.flatMap { $0.body?.statements ?? [] })
  }

  private static let keywords: Set<String?> = [
    "class", "struct", "enum", "actor", "protocol", "typealias", "func", "var", "let",
  ]

  private static func names(in statements: [Tokens]) -> Set<String> {
    let offered = statements.filter { keywords.contains($0.keyword) && !$0.declaresPrivately }
    return Set(offered.compactMap(\.declaredName))
  }
}

extension [SourceFile] {
  /// The same for two answers that differ only in spacing and comments.
  var shape: String {
    let tokens = map(EditedFile.init).flatMap { file in
      file.tokens.indices.map { file.verbatim(file.tokens[$0...$0]) }
    }
    return Fingerprint.of(tokens)
  }
}
