extension Tokens {
  package var texts: [String] { map(\.text) }

  package func has(_ text: String) -> Bool { contains { $0.text == text } }

  package func text(at index: Int) -> String? {
    startIndex <= index && index < endIndex ? self[index].text : nil
  }

  package func index(of text: String) -> Int? { firstIndex { $0.text == text } }

  /// What comes before the first of `texts`, or everything if there is none.
  package func before(_ texts: String...) -> Self { prefix { !texts.contains($0.text) } }

  /// What comes after the first `text`, or nothing if there is none.
  package func after(_ text: String) -> Self { self[before(text).endIndex...].dropFirst() }

  /// What the first pair of angle brackets holds.
  package var genericArguments: [Self] {
    index(of: "<").map { inside(bracketAt: $0).splitAtCommas() } ?? []
  }
}
