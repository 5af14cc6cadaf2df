import SwiftSource

extension Project {
  /// The declarations that a class needs: its own, its superclasses', and whatever those name.
  ///
  /// Of a helper, only the methods that somebody names are followed, or one class would need the
  /// whole app.
  func declarations(neededBy audited: Outline.Class) -> [Declaration] {
    let lineage = lineage(of: audited)
    let own = Set(lineage.map { $0.path[0] })
    let providers = providers()
    var kept: [Int] = []
    var words: Set<String> = []
    var unread: [(file: Int, tokens: Tokens)] = []
    var uncalled: [String: [(file: Int, tokens: Tokens)]] = [:]

    func keep(_ index: Int) {
      guard !kept.contains(index) else { return }
      kept.append(index)
      let declaration = declarations[index]
      guard declaration.tokens.declaresType, let body = declaration.tokens.body else {
        return unread.append((declaration.file, declaration.tokens))
      }
      unread.append((declaration.file, declaration.tokens[..<body.startIndex]))
      for member in body.statements {
        if member.keyword == "func", let name = member.declaredName, !words.contains(name),
          !own.contains(declaration.name)
        {
          uncalled[name, default: []].append((declaration.file, member))
        } else {
          unread.append((declaration.file, member))
        }
      }
      if !declaration.isExtension { extensions(of: index).forEach(keep) }
    }

    for (index, declaration) in declarations.enumerated() {
      let holdsClass = lineage.contains { each in
        each.file == declaration.file
          && declaration.tokens.indices.contains(each.body.startIndex - 1)
      }
      if holdsClass { keep(index) }
    }
    while let (file, tokens) = unread.popLast() {
      for token in tokens {
        let word = token.text.hasPrefix("@") ? String(token.text.dropFirst()) : token.text
        if words.insert(word).inserted { unread += uncalled.removeValue(forKey: word) ?? [] }
        guard let candidates = providers[word], !isLibrarys(word, in: file) else { continue }
        let found = nearest(candidates, to: file) { declarations[$0].file }
        let type = found.first {
          !declarations[$0].isExtension && declarations[$0].tokens.declaresType
        }
        (type.map { [$0] } ?? found).forEach(keep)
      }
    }
    return kept.sorted().map { declarations[$0] }
  }

  /// Which declarations give each name. An extension of somebody else's type gives its members'.
  private func providers() -> [String: [Int]] {
    let declared = Set(declarations.filter { !$0.isExtension }.map(\.name))
    var providers: [String: [Int]] = [:]
    for (index, declaration) in declarations.enumerated() {
      var names = [declaration.name]
      if declaration.isExtension {
        let members = declaration.tokens.body?.statements.compactMap(\.declaredName) ?? []
        let isForeign = !declared.contains(declaration.name)
        names = isForeign ? members.map { $0 == "init" ? declaration.name : $0 } : []
      } else if let sign = declaration.tokens.after("operator").first {
        names = [sign.text]
      }
      for name in names { providers[name, default: []].append(index) }
    }
    return providers
  }

  private func extensions(of type: Int) -> [Int] {
    let named = declarations.indices.filter { declarations[$0].name == declarations[type].name }
    let rivals = named.filter { !declarations[$0].isExtension }
    return named.filter { index in
      let owners = nearest(rivals, to: declarations[index].file) { declarations[$0].file }
      return declarations[index].isExtension && owners.first == type
    }
  }
}
