import Foundation

extension String {
  package var lines: [String] { components(separatedBy: "\n") }
  package var trimmed: String { trimmingCharacters(in: .whitespacesAndNewlines) }

  package static func spaces(_ count: Int) -> String {
    String(repeating: " ", count: Swift.max(0, count))
  }

  /// The beginning of what a program printed, with nothing in it that could control a terminal.
  package var cappedOutput: String {
    let all = Terminal.harmless(self).replacing(pattern: "\n\\z", with: "")
    let kept = String(all.lines.prefix(20).joined(separator: "\n").unicodeScalars.prefix(2_000))
    return kept == all ? kept : kept + "\n… (the rest is left out)"
  }

  /// The same, as lines that are marked off from ours.
  package var asOutput: [String] { cappedOutput.lines.map { "> \($0)" } }

  /// The groups of each match of a regular expression.
  package func captures(_ pattern: String) -> [[String]] {
    guard let expression = try? NSRegularExpression(pattern: pattern) else {
      preconditionFailure("Not a regular expression: \(pattern)")
    }
    let text = NSString(string: self)
    let matches = expression.matches(in: self, range: NSRange(location: 0, length: text.length))
    return matches.map { match in
      let ranges = (1..<match.numberOfRanges).map(match.range(at:))
      return ranges.map { $0.location == NSNotFound ? "" : text.substring(with: $0) }
    }
  }

  /// The first group of the first match of a regular expression.
  package func capture(_ pattern: String) -> String? { captures(pattern).first?.first }

  package func matches(_ pattern: String) -> Bool { !captures(pattern).isEmpty }

  package func replacing(pattern: String, with template: String) -> String {
    replacingOccurrences(of: pattern, with: template, options: .regularExpression)
  }

  /// One paragraph, broken at spaces into lines of at most `width` characters.
  /// - Parameter breakingWords: Whether a long word is broken too, after punctuation if possible.
  package func wrapped(to width: Int, hangingBy indent: Int = 0, breakingWords: Bool = true)
    -> [String]
  {
    var rest = Array(self)[...]
    var lines: [String] = []
    while !rest.isEmpty {
      let margin = lines.isEmpty ? 0 : indent
      let room = Swift.max(1, width - margin)
      var end = rest.endIndex
      if rest.count > room, breakingWords {
        let space = rest.prefix(room + 1).dropFirst(room / 3).lastIndex(of: " ")
        let mark = rest.prefix(room).dropFirst(room / 3).lastIndex(where: "(.,/".contains)
        end = space ?? rest.index(after: mark ?? rest.startIndex + room - 1)
      } else if rest.count > room {
        end = rest.prefix(room + 1).lastIndex(of: " ") ?? rest.firstIndex(of: " ") ?? end
      }
      lines.append(.spaces(margin) + String(rest[..<end]))
      rest = rest[end...].drop { $0 == " " }
    }
    return lines
  }
}

extension Int {
  /// As in "1 schedule" and "84 schedules".
  package func counting(_ noun: String) -> String { "\(self) \(noun)\(self == 1 ? "" : "s")" }
}

extension Encodable {
  /// JSON that is the same for equal values.
  package func json() throws -> Data {
    let encoder = JSONEncoder()
    encoder.outputFormatting = [.prettyPrinted, .sortedKeys, .withoutEscapingSlashes]
    return try encoder.encode(self) + Data("\n".utf8)
  }
}

extension Decodable {
  package init(json: Data) throws {
    self = try JSONDecoder().decode(Self.self, from: json)
  }
}
