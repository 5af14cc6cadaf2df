import Basics
import Foundation
import Toolchain

extension ExploredBuild {
  /// For files that do compile against the real libraries. It compiles them again without the
  /// statements that need what no stand-in has, which then stop an exploration only if a schedule
  /// gets to them. What stands outside every function remains.
  package mutating func skipBadLines(by run: Runner = { try $0.run() }) throws {
    for bad in badLines where bad.diagnostic.kind == .escapingClosure {
      let text = compiled[bad.file].text
      compiled[bad.file].text = text.replacing(
        pattern: #"\.concurrentPerform\b"#, with: "$0InPlace")
      if compiled[bad.file].text != text { try build(by: run) }
    }
    if !badLines.isEmpty, language == .swift6 {
      var lenient = self
      lenient.language = .lenientSwift6
      try lenient.build(by: run)
      if lenient.badLines.count <= badLines.count { self = lenient }
    }
    let causes = badLines
    for _ in 1...8 where !badLines.isEmpty {
      let before = compiled
      for bad in badLines where before == compiled || !compiled[bad.file].isSkipped(line: bad.line)
      {
        // Skipping makes errors of its own, which must not be named as the cause.
        let blamed = (causes + [bad]).filter { $0.file == bad.file }.map { ($0.line, $0.reason) }
        compiled[bad.file] = compiled[bad.file].skipping(line: bad.line, blaming: blamed)
      }
      guard compiled != before else { break }
      try build(by: run)
    }
    let remaining = causes.filter(badLines.contains)
    if !badLines.isEmpty { badLines = remaining.isEmpty ? causes : remaining }
  }

  /// For files of which the mode isn't known: it is Swift 5 if they don't compile as Swift 6.
  /// - Throws: The first bad line that is a mistake in the code, and not a gap in the stand-ins.
  mutating func findLanguage() throws {
    guard !badLines.isEmpty, try !realErrors().isEmpty else { return }
    let newer = self
    language = .swift5
    try build { try $0.run() }
    guard !badLines.isEmpty else { return }
    let errors = try realErrors().filter { error in
      badLines.contains { $0.file == error.file && $0.line == error.line }
    }
    // What only Swift 5 objects to is not the mistake.
    guard let error = errors.first(where: newer.badLines.contains) ?? errors.first else { return }
    let file = program.files[error.file]
    let code = file.text.lines[error.line - 1].trimmed
    throw CourseError(Terminal.harmless("\(file.name):\(error.line): \(error.reason)\n    \(code)"))
  }

  /// What the compiler says of the files with the real libraries.
  private func realErrors() throws -> [BadLine] {
    let files = program.files
    var arguments = compiler.swiftc(module: "Examined") + language.flags
    arguments += ["-emit-sil", "-o", "real.sil", "-parse-as-library", "-diagnostic-style", "llvm"]
    arguments += ["-package-name", "examined"]
    arguments += try compiler.importFlags(compiler.modules(importedBy: files))
    arguments += try files.write(to: "Real/\(SourceMap.folder)", in: program.folder)
    return badLines(in: try compiler.perform(arguments, in: program.folder) { try $0.run() })
  }
}
