import Basics
import SwiftSource
import Toolchain

extension SourceFile {
  /// The system's modules whose contents the shadows supply.
  private static let systemModules: String =
    "Foundation|FoundationEssentials|FoundationNetworking|Dispatch|Synchronization|Glibc|Darwin"
    + "|os|_Concurrency|XCTest"

  /// Functions that no shadow can hide, since the shadow's signature differs from theirs.
  private static let renamed: Set<String> = [
    "withCheckedContinuation", "withCheckedThrowingContinuation", "withUnsafeContinuation",
    "withUnsafeThrowingContinuation", "withTaskCancellationHandler", "dispatchPrecondition",
  ]

  /// The file as it is compiled against the stand-ins. Every line stays where it was.
  /// - Parameter declared: The names that the program declares itself.
  func explored(declaring declared: Set<String>) -> SourceFile {
    // A file that imported the real types itself would find every name ambiguous.
    let imports = #"(?m)^\h*(@?\w+\h+)*import\h+(\w+\h+)?(\#(Self.systemModules))\b[\w.]*;?"#
    let plain = text.replacing(pattern: imports, with: "")
    let modules = Set(Self.systemModules.components(separatedBy: "|")).subtracting(declared)
    var file = EditedFile(path: name, text: plain)
    let tokens = file.tokens
    for (index, word) in tokens.texts.enumerated() {
      let isMember = tokens.text(at: index - 1) == "."
      let isClock = ["continuous", "suspending"].contains(word) && isMember
      if Self.renamed.contains(word) || isClock && !declared.contains(word) {
        file.replace(
          tokenAt: index, with: "explored" + word.prefix(1).uppercased() + word.dropFirst())
      } else if modules.contains(word), !isMember, tokens.text(at: index + 1) == "." {
        let isTask = word == "_Concurrency" && tokens.text(at: index + 2) == "Task"
        if !isTask { file.replace(tokenAt: index, with: Compiler.shadowsModule) }
      } else if word == "@main" {
        file.replace(tokenAt: index)
      }
    }
    return file.edited
  }

  private static let stop: String = "ExploredStandIn.unsupported"

  func isSkipped(line: Int) -> Bool {
    let code = text.lines[line - 1]
    return code.trimmed.isEmpty || code.contains(Self.stop)
  }

  /// The file with the statements around `line` replaced by a call that ends the exploration.
  /// Nil if the line is in no function.
  func skipping(line: Int, because reason: String) -> SourceFile? {
    let file = EditedFile(self)
    let tokens = file.tokens
    let keywords: Set<String> = [
      "func", "init", "deinit", "get", "set", "willSet", "didSet", "if", "else", "for", "while",
      "do", "catch", "defer", "repeat",
    ]
    for opening in tokens.indices.reversed() where tokens[opening].text == "{" {
      let closing = tokens.inside(bracketAt: opening).endIndex
      guard closing < tokens.endIndex, tokens[opening].line < line || tokens[closing].line == line,
        (tokens[opening].line...tokens[closing].line).contains(line)
      else { continue }
      let head = tokens[..<opening].reversed().prefix { !["{", "}", "=", ";"].contains($0.text) }
      let isProperty = head.contains { $0.text == "var" } && !head.contains { $0.text == "class" }
      guard isProperty || head.contains(where: { keywords.contains($0.text) }) else { continue }
      let call = "\(Self.stop)(\(reason.debugDescription))"
      let before = String(repeating: "\n", count: line - tokens[opening].line)
      let after = String(repeating: "\n", count: tokens[closing].line - line)
      let skipped = file.text(
        replacing: tokens[opening...closing], with: "{\(before + call + after)}")
      if skipped != text { return SourceFile(name: name, text: skipped) }
    }
    return nil
  }
}

extension [SourceFile] {
  var explored: [SourceFile] {
    let declared = names(after: [
      "class", "struct", "enum", "actor", "typealias", "case", "var", "let",
    ])
    return map { $0.explored(declaring: declared) }
  }

  /// The words that directly follow one of `keywords`.
  func names(after keywords: Set<String>) -> Set<String> {
    let pattern = #"(?<!import )\b(?:\#(keywords.joined(separator: "|")))\h+(\w+)"#
    return Set(flatMap { $0.text.captures(pattern).map { $0[0] } })
  }
}
