import Basics
import SwiftSource

extension SourceFile {
  private static let stop: String = "ExploredStandIn.unsupported"

  func isSkipped(line: Int) -> Bool {
    let code = text.lines[line - 1]
    return code.trimmed.isEmpty || code.contains(Self.stop)
  }

  /// The file with a call that ends the exploration, in place of the statement at `line` and the
  /// rest of its block. It is unchanged if the line is in no function.
  /// - Parameter causes: The call names the first of these that is among the skipped lines.
  func skipping(line: Int, blaming causes: [(line: Int, reason: String)]) -> SourceFile {
    let file = EditedFile(self)
    for tokens in Self.skippable(at: line, in: file.tokens, isCode: false) {
      guard let first = tokens.first,
        let cause = causes.first(where: { tokens.covers(line: $0.line) })
      else { continue }
      let reason = "something that the explorer has no stand-in for: \(cause.reason)"
      let before = String(repeating: "\n", count: cause.line - first.line)
      let breaks = file.verbatim(tokens).utf8.count { $0 == UInt8(ascii: "\n") }
      let after = String(repeating: "\n", count: breaks - before.count)
      let call = "\(Self.stop)(\(reason.debugDescription))"
      // A stop that is there already hasn't helped, so the block around it goes.
      guard !file.verbatim(tokens).trimmed.hasPrefix(Self.stop) else { continue }
      return SourceFile(name: name, text: file.text(replacing: tokens, with: before + call + after))
    }
    return self
  }

  /// The ends of the blocks around `line`, from the innermost outwards.
  private static func skippable(at line: Int, in block: Tokens, isCode: Bool) -> [Tokens] {
    func isLabel(_ statement: Tokens) -> Bool {
      statement.isDirective || statement.last?.text == "in"
        || ["case", "default", "@unknown"].contains(statement.first?.text)
    }
    let statements = block.statements
    return statements.indices.filter { statements[$0].covers(line: line) }.flatMap { index in
      let statement = statements[index]
      let inner = statement.blocks.flatMap {
        skippable(at: line, in: $0, isCode: !statement.declaresType)
      }
      guard isCode, let last = statements[index...].prefix(while: { !isLabel($0) }).last else {
        return inner
      }
      return inner + [block[statement.startIndex..<last.endIndex]]
    }
  }
}
