import Basics

/// One word after `course`: how it is used, and what it does.
struct Subcommand: Sendable {
  /// Under the headings that the help gives them.
  typealias Groups = KeyValuePairs<String, [Subcommand]>

  /// What Tab offers for its plain arguments.
  enum Values: Sendable {
    case exercises
    case words([String])
  }

  let name: String
  /// Its plain arguments, as the help shows them.
  var usage: String = ""
  var count: ClosedRange<Int> = 0...0
  var takes: Values = .words([])
  let summary: String
  var options: [Option] = []
  /// Returns whether everything passed.
  let run: @Sendable (Arguments) throws -> Bool

  static func dispatch(_ words: [String], among groups: Groups) throws -> Bool {
    let subcommands = groups.flatMap(\.value)
    guard let first = words.first else { return try overview.run(overview.parse([])) }
    let wantsHelp = first == "help" || words.contains("--help") || words.contains("-h")
    guard let name = words.first(where: { !["help", "--help", "-h"].contains($0) }) else {
      Console.say(help(for: groups))
      return true
    }
    guard let subcommand = (subcommands + [examine]).first(where: { $0.name == name }) else {
      let isNumber = name.contains(where: \.isNumber)
      // The first group is the students', who make most of the slips.
      let similar = groups.compactMap { suggestion(for: name, among: $0.value.map(\.name)) }
      let guess = isNumber ? "Did you mean 'check \(name)'?" : similar.first
      throw CourseError("There is no command '\(name)'. \(guess ?? "Try: course help")")
    }
    guard wantsHelp else {
      return try subcommand.run(subcommand.parse(Array(words.dropFirst())))
    }
    Console.say("Usage: \(subcommand.synopsis)\n\n\(subcommand.summary)")
    for option in subcommand.options { Console.say("\n\(option.entry)") }
    return true
  }

  private func parse(_ words: [String]) throws -> Arguments {
    try Arguments(words, options: options, count: count, usage: synopsis)
  }

  private var synopsis: String {
    ["course", name, usage, options.isEmpty ? "" : "[options]"].filter { !$0.isEmpty }
      .joined(separator: " ")
  }

  private static func help(for groups: Groups) -> String {
    func entry(_ subcommand: Subcommand) -> String {
      "  \(subcommand.synopsis)\n      \(subcommand.summary)\n"
    }
    let sections = groups.map { heading, members in "\n\(heading)\n" + members.map(entry).joined() }
    return entry(overview) + sections.joined() + """

      Put swift run before each. For a command's options: course COMMAND --help.
      Exit status: 0 all passed, 1 something failed, 2 wrong usage or the tool's own fault.
      """
  }
}
