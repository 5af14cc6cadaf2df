extension Tokens {
  /// What stands between the bracket at `index` and its partner.
  package func inside(bracketAt index: Int) -> Tokens {
    let opening = self[index].text
    let closing = ["(": ")", "[": "]", "{": "}", "<": ">"][opening] ?? ""
    var depth = 1
    var end = index + 1
    while end < endIndex {
      if self[end].text == opening { depth += 1 }
      if self[end].text == closing { depth -= 1 }
      if depth == 0 { break }
      end += 1
    }
    return self[(index + 1)..<end]
  }

  /// The indices of the tokens that no bracket encloses.
  package func outermost(brackets: Set<String> = ["(", "[", "{"]) -> [Int] {
    var found: [Int] = []
    var index = startIndex
    while index < endIndex {
      found.append(index)
      index = 1 + (brackets.contains(self[index].text) ? inside(bracketAt: index).endIndex : index)
    }
    return found
  }

  /// Splits a list of types, parameters or arguments.
  package func splitAtCommas() -> [Tokens] {
    let commas = outermost(brackets: ["(", "[", "{", "<"]).filter { self[$0].text == "," }
    let starts = [startIndex] + commas.map { $0 + 1 }
    return zip(starts, commas + [endIndex]).map { self[$0..<$1] }.filter { !$0.isEmpty }
  }
}
