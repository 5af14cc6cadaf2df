import CourseEngine

/// One word after `course`: how it is used, and what it does.
struct Subcommand: Sendable {
  struct Option: Sendable {
    let flag: String
    /// What its value is called, if it takes one.
    var value: String?
    let help: String
  }

  let name: String
  /// Its plain arguments, as the help shows them.
  var usage: String = ""
  var count: ClosedRange<Int> = 0...0
  let summary: String
  var options: [Option] = []
  /// Returns whether everything passed.
  let run: @Sendable (Arguments) throws -> Bool

  static func dispatch(_ words: [String], among subcommands: [Subcommand]) throws -> Bool {
    guard let first = words.first else { return try overview.run(Arguments([], for: overview)) }
    let wantsHelp = first == "help" || words.contains("--help") || words.contains("-h")
    guard let name = words.first(where: { !["help", "--help", "-h"].contains($0) }) else {
      Console.say(help(for: subcommands))
      return true
    }
    guard let subcommand = subcommands.first(where: { $0.name == name }) else {
      let guess =
        name.contains(where: \.isNumber)
        ? "check \(name)" : closest(to: name, in: subcommands.map(\.name))
      throw CourseError(
        "There is no command '\(name)'. "
          + (guess.map { "Did you mean '\($0)'?" } ?? "Try: course help"))
    }
    guard wantsHelp else {
      return try subcommand.run(Arguments(words.dropFirst(), for: subcommand))
    }
    Console.say("Usage: \(subcommand.synopsis)\n\n\(subcommand.summary)")
    for option in subcommand.options {
      Console.say("\n  \(option.flag) \(option.value ?? "")\n      \(option.help)")
    }
    return true
  }

  var synopsis: String {
    ["course", name, usage, options.isEmpty ? "" : "[options]"].filter { !$0.isEmpty }
      .joined(separator: " ")
  }

  private static func help(for subcommands: [Subcommand]) -> String {
    ([overview] + subcommands).map { "\($0.synopsis)\n    \($0.summary)\n" }.joined() + """

      Run these as: swift run course …. For a command's options: course COMMAND --help.
      Exit status: 0 all passed, 1 something failed, 2 wrong usage or the tool's own fault.
      """
  }
}

/// What followed a subcommand's name.
struct Arguments {
  private(set) var plain: [String] = []
  private var values: [String: [String]] = [:]

  init(_ words: ArraySlice<String>, for subcommand: Subcommand) throws {
    var rest = words
    while let word = rest.popFirst() {
      guard word.hasPrefix("-"), word != "-" else {
        plain.append(word)
        continue
      }
      let parts = word.split(separator: "=", maxSplits: 1).map(String.init)
      guard let option = subcommand.options.first(where: { $0.flag == parts.first }) else {
        let guess = closest(to: word, in: subcommand.options.map(\.flag))
        throw CourseError(
          "'\(subcommand.name)' has no option '\(word)'. "
            + (guess.map { "Did you mean '\($0)'?" } ?? "Usage: \(subcommand.synopsis)"))
      }
      guard let name = option.value else {
        guard parts.count == 1 else { throw CourseError("\(option.flag) takes no value.") }
        values[option.flag] = []
        continue
      }
      guard let value = parts.count == 2 ? parts[1] : rest.popFirst(), !value.hasPrefix("--") else {
        throw CourseError("\(option.flag) needs a value: \(option.flag) \(name)")
      }
      values[option.flag, default: []].append(value)
    }
    guard subcommand.count.contains(plain.count) else {
      let problem = plain.count < subcommand.count.lowerBound ? "Too few" : "Too many"
      throw CourseError("\(problem) arguments. Usage: \(subcommand.synopsis)")
    }
  }

  func has(_ flag: String) -> Bool { values[flag] != nil }
  func value(_ flag: String) -> String? { values[flag]?.last }
}

/// The candidate that is at most two typing slips away from `word`, or that begins with it.
func closest(to word: String, in candidates: [String]) -> String? {
  let word = word.lowercased()
  let scored = candidates.map { ($0, $0.hasPrefix(word) ? 0 : $0.difference(from: word).count) }
  return scored.filter { $0.1 <= 3 }.min { $0.1 < $1.1 }?.0
}
