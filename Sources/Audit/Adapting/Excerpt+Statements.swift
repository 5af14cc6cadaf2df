import Basics
import SwiftSource

/// What becomes of a statement that doesn't compile.
extension Excerpt {
  private static let stateProperties: Set<String> = [
    "isReady", "isExecuting", "isFinished", "isCancelled",
  ]

  mutating func replaceStatement(at site: Site, because cause: String, outline: Outline) {
    let statement = site.statement
    let start = statement.drop { ["self", "?", ".", "_", "=", "try", "await"].contains($0.text) }
    let root = start.first?.text ?? ""
    let next = start.dropFirst().first?.text
    let property = outline.members(of: site.owner ?? "").first { $0.isProperty && $0.name == root }
    let place = files[site.file].place(statement.first?.line ?? 0)
    // One that has been passed over can turn out to be needed for its value.
    let earlier =
      ["auditLog", "auditPass"].contains(root) ? leftOut.removeValue(forKey: place) : nil
    causes.append(earlier?.cause ?? cause)
    let label = statement.before("{").has("isCancelled") ? "isCancelled: " : ""
    var replacement = "auditStop(\(label)\(causes.count - 1));"
    if ["auditLog", "auditPass"].contains(root) {
      // It stays a stop.
    } else if site.declaration.keyword == "init", next == "=",
      property != nil || missing[root] != nil
    {
      // The class must do without the property, or it could not even be made.
      missing[root] = missing[root] ?? cause
      if let property { files[property.file].replace(property.tokens) }
      replacement = "auditLog();"
    } else if onlyLogs(start) {
      leftOut[place] = (cause, true)
      replacement = "auditLog();"
    } else if isApartFromLifeCycle(statement, of: site.owner, outline: outline) {
      if statement.keyword != nil, let name = statement.declaredName { missing[name] = cause }
      leftOut[place] = (cause, false)
      replacement = "auditPass();"
    }
    if property != nil, next == "?", statement.first?.text != "_" {
      // It does nothing while the property is nil, but it still reads the property.
      let value = statement[...start.startIndex].drop { $0.text != "self" && $0.text != root }
      replacement = "if \(files[site.file].source(of: value)) != nil { \(replacement) };"
    }
    files[site.file].replace(statement, with: replacement)
  }

  private func onlyLogs(_ statement: Tokens) -> Bool {
    let callee = statement.before("(", "=", "{").texts
    let isCall = statement.keyword == nil && statement.blocks.isEmpty && statement.last?.text != "]"
    let isControl = ["return", "throw", "guard"].contains(callee.first)
    let pattern = #"(?i:\blog(\b|ger|ging)|_log|signpost|print)|Log(?![a-z])|Logg"#
    return isCall && !isControl && callee.joined(separator: " ").matches(pattern)
  }

  /// Whether a statement of an operation can be passed over: it changes neither the flow nor the
  /// state, and guards nothing.
  private func isApartFromLifeCycle(
    _ statement: Tokens, of owner: String?, outline: Outline
  ) -> Bool {
    guard let type = outline.classes.first(where: { $0.name == owner }) else { return false }
    let lineage = outline.lineage(of: type)
    guard lineage.last?.inheritsFromOperation == true else { return false }
    let names = lifeCycleNames(among: lineage.flatMap { outline.members(of: $0.name) })
    let flow: Set = ["return", "throw", "guard", "break", "continue", "super"]
    return statement.indices.allSatisfy { index in
      let word = statement[index].text
      let receiver = statement.text(at: index - 1) == "." ? statement.text(at: index - 2) : "self"
      let isOwn = receiver?.matches(#"(?i)self|^[?!]$|this|op"#) == true
      let guards = word.matches("(^l|L|nl)ock|^sync|^wait|^signal|ChangeValue|(?i:atomic|mutex)")
      return !flow.contains(word) && !guards && !(isOwn && names.contains(word))
    }
  }

  /// What the state's getters use, and every member that uses one of those.
  private func lifeCycleNames(among members: [Outline.Member]) -> Set<String> {
    let all = Set(members.filter { $0.keyword != "init" }.map(\.name))
    var names = Self.stateProperties
    var count = 0
    while names.count > count {
      count = names.count
      let used = members.filter { names.contains($0.name) }.flatMap { ($0.body ?? []).texts }
      names.formUnion(used.filter(all.contains))
    }
    names.formUnion(["main", "start", "cancel"] + all.filter(\.soundsLikeEnding))
    for _ in members {
      let users = members.filter { ($0.body ?? []).texts.contains(where: names.contains) }
      guard !users.allSatisfy({ names.contains($0.name) }) else { break }
      names.formUnion(users.map(\.name))
    }
    return names.filter { !$0.matches("^(init|_?log(ger)?)$") }
  }
}
