import Basics
import Exploring
import SwiftSource

extension Excerpt {
  /// Where in a file an error is.
  struct Site {
    let file: Int
    let statement: Tokens
    /// The innermost declaration around it, or itself.
    let declaration: Tokens
    let owner: String?

    var isCode: Bool { statement != declaration }

    func overlaps(_ other: Site) -> Bool {
      file == other.file && statement.indices.overlaps(other.statement.indices)
    }
  }

  /// Without one of these, the class would no longer be the user's.
  private static let lifeCycle: String =
    "^(start|main|cancel|is(Ready|Executing|Finished|Cancelled)|keyPathsFor.*|automaticallyNotifies.*)$"

  /// Takes out, or makes up, what each bad line is about.
  /// - Throws: If that can't be done.
  mutating func prune(_ badLines: [ExploredBuild.BadLine]) throws {
    let before = files.map(\.text)
    for badLine in badLines {
      let kind = badLine.diagnostic.kind
      guard kind != .syntax, badLine.file < originals.count else {
        throw CourseError(cause(of: badLine))
      }
      if case .missingType(let name) = kind, missing[name] == nil {
        makeUp(name, because: cause(of: badLine))
      } else if case .missingNestedType(let name, let outer) = kind, missing[name] == nil,
        let cause = missing[outer]
      {
        makeUp(name, within: outer, because: cause)
      }
    }
    // A missing type causes many errors, which go once it is there.
    guard files.map(\.text) == before else { return }
    var done: [Site] = []
    for badLine in badLines {
      guard let site = site(of: badLine), !done.contains(where: site.overlaps) else { continue }
      done.append(site)
      try takeOut(site, because: badLine)
    }
    files = files.map(\.applied)
    if files.map(\.text) == before { throw CourseError(cause(of: badLines[0])) }
  }

  private mutating func takeOut(_ site: Site, because badLine: ExploredBuild.BadLine) throws {
    if let text = interpolation(in: site, blamedBy: badLine) {
      return files[site.file].replace(text, with: "\"audit\"")
    }
    let names = badLine.diagnostic.quotedNames + site.statement.texts
    let cause = names.lazy.compactMap { [missing] in missing[$0] }.first ?? cause(of: badLine)
    if site.isCode { return replaceStatement(at: site, because: cause, outline: outline) }
    let declaration = site.declaration
    let head = declaration[..<(declaration.body?.startIndex ?? declaration.endIndex)]
    if let conformance = conformance(in: head, named: badLine.diagnostic.quotedNames) {
      return files[site.file].replace(conformance)
    }
    let defaults = head.index(of: "(").map { Outline.parameters(in: head.inside(bracketAt: $0)) }
    let onLine = (defaults ?? []).map(\.defaultValue).filter { $0.covers(line: badLine.line) }
    if ["init", "func"].contains(declaration.keyword), !onLine.isEmpty {
      let named = onLine.filter { badLine.diagnostic.quotedNames.contains(where: $0.has) }
      for value in named.isEmpty ? onLine : named { files[site.file].replace(value) }
      return
    }
    let name = declaration.declaredName ?? ""
    if head.has("override") || head.has("@objc"), name.matches(Self.lifeCycle) {
      throw CourseError(cause)
    }
    if name != "init" { missing[name] = missing[name] ?? cause }
    files[site.file].replace(declaration)
  }

  /// A string that mentions the missing name, such as the label of a queue.
  private func interpolation(in site: Site, blamedBy badLine: ExploredBuild.BadLine)
    -> Tokens?
  {
    guard case .missingName(let name) = badLine.diagnostic.kind, !site.statement.has(name)
    else { return nil }
    let index = site.statement.indices.first { interpolates(name, at: $0, inFile: site.file) }
    return index.map { site.statement[$0...$0] }
  }

  private func interpolates(_ name: String, at index: Int, inFile file: Int) -> Bool {
    let token = files[file].tokens[index...index]
    return token.has("\"\"") && files[file].source(of: token).contains("\\(\(name)")
  }

  /// A protocol in the head of a type, with its comma. The first name may be a superclass.
  private func conformance(in head: Tokens, named names: [String]) -> Tokens? {
    guard head.declaresType else { return nil }
    let index = head.indices.first { head.text(at: $0 - 1) == "," && names.contains(head[$0].text) }
    if let index { return head[(index - 1)...index] }
    let isOnly = head.keyword != "class" && names.contains(head.dropLast().last?.text ?? "")
    return isOnly && head.dropLast(2).last?.text == ":" ? head.dropLast().suffix(2) : nil
  }

  /// Goes inwards from the file for as long as a block holds the error.
  private func site(of badLine: ExploredBuild.BadLine) -> Site? {
    let tokens = files[badLine.file].tokens
    let onLine = tokens.indices.filter { tokens[$0].line == badLine.line }
    let named = badLine.diagnostic.quotedNames.reversed().lazy.compactMap { name in
      onLine.first { tokens[$0].text == name }
        ?? onLine.first { interpolates(name, at: $0, inFile: badLine.file) }
    }
    let culprits = named.first.map { [$0] } ?? onLine
    var scope = tokens
    var site: Site?
    var isCode = false
    while let statement = scope.statements.first(where: {
      culprits.contains(where: $0.indices.contains)
    }) {
      let isLabel = ["in", ":"].contains(statement.last?.text) || statement.isDirective
      if isLabel || statement.first?.text == "auditStop" { break }
      let isAccessor = ["get", "set", "willSet", "didSet"].contains(statement.first?.text)
      if !isAccessor {
        let owner =
          site?.declaration.declaresType == true ? site?.declaration.declaredName : site?.owner
        let declaration = isCode ? site?.declaration ?? statement : statement
        site = Site(
          file: badLine.file, statement: statement, declaration: declaration, owner: owner)
      }
      var blocks = statement.blocks
      if !isCode {
        let isProperty = ["var", "let"].contains(statement.keyword) && !statement.has("lazy")
        if isProperty { blocks = statement.accessors.map { [$0] } ?? [] }
      }
      // A function on one line loses its body first, and only then itself.
      let isFunction = !isCode && !statement.declaresType && named.first == nil
      let inner = blocks.first { block in
        isFunction
          ? culprits.contains(where: block.indices.contains)
          : culprits.allSatisfy(block.indices.contains)
      }
      guard let inner else { break }
      scope = inner
      isCode = isCode || !statement.declaresType
    }
    return site
  }

  func cause(of badLine: ExploredBuild.BadLine) -> String {
    let fact = "\(files[badLine.file].place(badLine.line)): \(badLine.reason)."
    guard badLine.diagnostic.isAboutMissingDeclaration else { return fact }
    return fact + " If it is yours, add the file that declares it. "
      + "Of Apple's frameworks, the audit has only Foundation."
  }
}
