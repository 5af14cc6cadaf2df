extension Tokens {
  package static let modifiers: Set<String> = [
    "open", "public", "package", "internal", "private", "fileprivate", "final", "override",
    "static", "convenience", "required", "dynamic", "lazy", "weak", "unowned", "nonisolated",
    "mutating", "nonmutating", "indirect", "optional",
  ]
  private static let declarationKeywords: Set<String> = [
    "class", "struct", "enum", "actor", "protocol", "extension", "typealias", "func", "init",
    "deinit", "subscript", "var", "let", "case", "import", "infix", "prefix", "postfix",
    "precedencegroup", "associatedtype",
  ]
  private static let continuesAfter: Set<String> = [
    ",", "=", ".", "&", "|", "+", "-", "*", "/", "->", ":", "<", "guard", "if", "while", "try",
    "await", "where",
  ]
  private static let continuesBefore: Set<String> = [
    ",", "=", ".", "&", "|", "+", "-", "*", "/", "->", ":", "<", ">", "?", "{", "else", "catch",
    "where", "throws", "rethrows", "in", "as", "is",
  ]

  /// The statements or declarations of a block. A closure's head and a `case` label count as one.
  package var statements: [Self] {
    var starts: [Int] = []
    for index in outermost() {
      let isNew = starts.last.map { endsStatement(self[$0..<index], isFirst: starts.count == 1) }
      if isNew ?? true { starts.append(index) }
    }
    return zip(starts, starts.dropFirst() + [endIndex]).map { start, end in self[start..<end] }
  }

  /// For a statement: the index of the word that makes it a declaration, after any modifiers.
  package var keywordIndex: Int? {
    let index = outermost().first { !isModifier(at: $0) }
    return index.flatMap { Self.declarationKeywords.contains(self[$0].text) ? $0 : nil }
  }

  package var keyword: String? { keywordIndex.map { self[$0].text } }

  /// For a declaration: its name, or the first part of the name of the type that it extends.
  package var declaredName: String? {
    keywordIndex.flatMap { index in self[index].text == "init" ? "init" : text(at: index + 1) }
  }

  /// For a declaration: whether other files can't see it. `private(set)` hides only its setter.
  package var declaresPrivately: Bool {
    (startIndex..<(keywordIndex ?? startIndex)).contains { index in
      ["private", "fileprivate"].contains(self[index].text) && text(at: index + 1) != "("
    }
  }

  package var isDirective: Bool { ["#if", "#elseif", "#else", "#endif"].contains(first?.text) }

  package var declaresType: Bool {
    ["class", "struct", "enum", "actor", "protocol", "extension"].contains(keyword)
  }

  /// What the first outermost braces hold.
  package var body: Self? { outermost().first { self[$0].text == "{" }.map(inside(bracketAt:)) }

  /// What each pair of braces holds that no other braces enclose.
  package var blocks: [Self] {
    outermost(brackets: ["{"]).filter { self[$0].text == "{" }.map(inside(bracketAt:))
  }

  /// For a property: its getter, setter or observers. A closure that gives its value is none.
  package var accessors: Self? {
    guard last?.text == "}", let block = blocks.last else { return nil }
    let isObserved = ["willSet", "didSet"].contains(block.first?.text)
    return isObserved || !self[..<block.startIndex].has("=") ? block : nil
  }

  /// For the accessors of a property: the body of the one called `name`.
  package func accessor(_ name: String) -> Self? {
    outermost().first { self[$0].text == name && text(at: $0 - 1) != "." }.flatMap {
      self[$0...].body
    }
  }

  package func covers(line: Int) -> Bool { first?.line ?? .max <= line && line <= last?.line ?? 0 }

  private func isModifier(at index: Int) -> Bool {
    let word = self[index].text
    if word == "class" {
      return Self.modifiers.union(["func", "var", "let"]).contains(text(at: index + 1) ?? "")
    }
    return word.hasPrefix("@") || Self.modifiers.contains(word) || word == "(" && index > startIndex
  }

  private func endsStatement(_ sofar: Self, isFirst: Bool) -> Bool {
    let last = self[sofar.endIndex - 1]
    let next = self[sofar.endIndex]
    let opening = self[sofar.startIndex].text
    if last.text == ";" { return true }
    if last.text == "in" { return isFirst && !sofar.has("for") }
    if last.text == ":", ["case", "default", "@unknown"].contains(opening) { return true }
    guard next.line > last.line else { return false }
    if sofar.isDirective { return true }
    let goesOn = Self.continuesAfter.contains(last.text) || sofar.suffix(2).texts == ["?", "?"]
    if goesOn || Self.continuesBefore.contains(next.text) { return false }
    return !isModifier(at: sofar.startIndex) || !sofar.outermost().allSatisfy(sofar.isModifier)
  }
}
