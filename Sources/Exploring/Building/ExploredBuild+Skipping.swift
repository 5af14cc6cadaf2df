import Basics
import Foundation
import Toolchain

extension ExploredBuild {
  /// Compiles again without the statements around each bad line. They then stop an exploration
  /// only if it gets to them. What stands outside every function remains.
  package mutating func skipBadLines(by run: Runner = { try $0.run() }) throws {
    for bad in badLines where bad.diagnostic.kind == .escapingClosure {
      let text = compiled[bad.file].text
      compiled[bad.file].text = text.replacing(
        pattern: #"\.concurrentPerform\b"#, with: "$0InPlace")
      if compiled[bad.file].text != text { try build(by: run) }
    }
    let original = badLines
    for _ in 1...5 where !badLines.isEmpty {
      let before = compiled
      for bad in badLines where before == compiled || !compiled[bad.file].isSkipped(line: bad.line)
      {
        let reason = "something that the explorer has no stand-in for: \(bad.reason)"
        if let skipped = compiled[bad.file].skipping(line: bad.line, because: reason) {
          compiled[bad.file] = skipped
        }
      }
      guard compiled != before else { break }
      try build(by: run)
    }
    // The cause is among the first errors, and not among those that skipping has made.
    let causes = original.filter(badLines.contains)
    if !badLines.isEmpty { badLines = causes.isEmpty ? original : causes }
  }

  /// Throws the first bad line that is a mistake in the code, and not a gap in the stand-ins.
  func requireToCompileForReal() throws {
    let files = program.files
    var arguments = compiler.swiftc(module: "Examined", languageMode: 5) + Compiler.languageFeatures
    arguments += ["-typecheck", "-parse-as-library", "-diagnostic-style", "llvm"]
    arguments += try compiler.importFlags(compiler.modules(importedBy: files))
    arguments += try files.write(to: "Real/\(SourceMap.folder)", in: program.folder)
    let errors = badLines(in: try compiler.perform(arguments, in: program.folder) { try $0.run() })
    for error in errors
    where badLines.contains(where: { $0.file == error.file && $0.line == error.line }) {
      let code = files[error.file].text.lines[error.line - 1].trimmed
      throw CourseError(
        Terminal.harmless("\(files[error.file].name):\(error.line): \(error.reason)\n    \(code)"))
    }
  }
}
