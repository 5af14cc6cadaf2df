import Basics
import SwiftSource

/// A correct file with one small change, of a kind that usually breaks concurrent code.
package struct Mutant: Sendable {
  /// The kind of change, and the code that it was made to.
  package let name: String
  package let file: SourceFile

  /// Many of them don't compile.
  package static func all(of source: SourceFile, in course: Course) throws -> [Mutant] {
    let helpers = try course.resource("MutantHelpers.swift").text
    let file = EditedFile(source)
    let inBlocks = file.codeBlocks.flatMap(file.mutations(inBlockAt:))
    var counts: [String: Int] = [:]
    return (file.droppedLocks + file.removedCalls + inBlocks).map { mutation in
      let text = file.text(replacing: mutation.old, with: mutation.new) + "\n" + helpers
      let count = counts[mutation.name, default: 0] + 1
      counts[mutation.name] = count
      let name = count == 1 ? mutation.name : "\(mutation.name) (\(count))"
      return Mutant(name: name, file: SourceFile(name: source.name, text: text))
    }
  }
}

private struct Mutation {
  let name: String
  let old: Tokens
  let new: String
}

extension EditedFile {
  fileprivate var droppedLocks: [Mutation] {
    tokens.indices.compactMap { index in
      if tokens[index...].prefix(4).texts == ["flags", ":", ".", "barrier"] {
        let name = "no barrier in `\(line(from: index))`"
        return Mutation(name: name, old: tokens[index + 2..<index + 4], new: "[]")
      }
      guard ["withLock", "sync"].contains(tokens[index].text), tokens.text(at: index + 1) == "{"
      else { return nil }
      let start = startOfCall(at: index)
      return Mutation(
        name: "no lock in `\(line(from: start))`", old: tokens[start...index], new: "unguarded")
    }
  }

  fileprivate var removedCalls: [Mutation] {
    tokens.indices.compactMap { index in
      guard ["finish", "cancel"].contains(tokens[index].text), tokens.text(at: index + 1) == "(",
        tokens.text(at: index - 1) != "func"
      else { return nil }
      let call = tokens[startOfCall(at: index)...tokens.inside(bracketAt: index + 1).endIndex]
      return Mutation(name: "no `\(summary(call))`", old: call, new: "Void()")
    }
  }

  /// The opening braces of everything that holds statements, except initialisers.
  fileprivate var codeBlocks: [Int] {
    let skipped: Set<String> = [
      "class", "struct", "enum", "extension", "protocol", "actor", "init", "switch",
    ]
    return tokens.indices.filter { index in
      guard tokens[index].text == "{" else { return false }
      let head = tokens[..<index].reversed().prefix { !["{", "}"].contains($0.text) }
      return !head.contains { skipped.contains($0.text) }
    }
  }

  fileprivate func mutations(inBlockAt brace: Int) -> [Mutation] {
    // A closure's head is no statement.
    let statements = tokens.inside(bracketAt: brace).statements.filter { $0.last?.text != "in" }
    let pairs = zip(statements, statements.dropFirst())
    let inPairs = pairs.flatMap { first, second in
      [split(first, second, inBlockAt: brace), swapped(first, second)].compactMap { $0 }
    }
    return inPairs + statements.compactMap(sentElsewhere)
  }

  private func split(_ first: Tokens, _ second: Tokens, inBlockAt brace: Int) -> Mutation? {
    guard tokens.text(at: brace - 1) == "withLock" else { return nil }
    let lock = verbatim(tokens[startOfCall(at: brace - 1)..<brace - 2])
    return Mutation(
      name: "unlocks before `\(summary(second))`", old: tokens[first.startIndex..<second.endIndex],
      new: "\(verbatim(first))\n\(lock).unlock()\n\(lock).lock()\n\(verbatim(second))")
  }

  private func swapped(_ first: Tokens, _ second: Tokens) -> Mutation? {
    // To move a declaration or a return changes nothing, or is no mistake about threads.
    guard !["let", "var", "defer", "get"].contains(first.first?.text),
      !["let", "var", "return", "defer"].contains(second.first?.text)
    else { return nil }
    return Mutation(
      name: "`\(summary(second))` comes earlier", old: tokens[first.startIndex..<second.endIndex],
      new: "\(verbatim(second))\n\(verbatim(first))")
  }

  private func sentElsewhere(_ statement: Tokens) -> Mutation? {
    let staying = ["let", "var", "guard", "return", "defer", "get", "set", "try", "throw"]
    guard !staying.contains(statement.first?.text ?? "") else { return nil }
    return Mutation(
      name: "`\(summary(statement))` elsewhere", old: statement,
      new: "elsewhere { \(verbatim(statement)) }")
  }

  private func startOfCall(at index: Int) -> Int {
    var start = index
    while tokens.text(at: start - 1) == "." { start -= tokens.text(at: start - 2) == "?" ? 3 : 2 }
    return start
  }

  private func summary(_ code: Tokens) -> String {
    let first = verbatim(code).lines[0]
    return first.count > 56 ? "\(first.prefix(55))…" : first
  }

  private func line(from index: Int) -> String {
    summary(tokens[index...].prefix { $0.line == tokens[index].line })
  }
}
