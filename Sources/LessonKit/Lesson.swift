import Foundation

/// One experiment: what it sets up, what to predict, and the code that settles it.
public struct Scene: Sendable {
  let title: String
  let setUp: String
  let question: String
  let play: @Sendable (Stage) throws -> Void

  public init(
    _ title: String, setUp: String, predict question: String,
    play: @escaping @Sendable (Stage) throws -> Void
  ) {
    self.title = title
    self.setUp = setUp
    self.question = question
    self.play = play
  }
}

/// A lesson's command line. Exit 0: all was as taught. 1: a run contradicted it. 2: wrong usage.
public struct Lesson: Sendable {
  /// A flag that takes a value, and may be repeated.
  public struct Option: Sendable {
    let flag: String
    let value: String
    let help: String

    public init(_ flag: String, _ value: String, help: String) {
      self.flag = flag
      self.value = value
      self.help = help
    }
  }

  private let id: String
  private let title: String
  private let options: [Option]
  private let terminal: Terminal = .standard

  public init(_ id: String, _ title: String, options: [Option] = []) {
    self.id = id
    self.title = title
    self.options = [Option("--svg", "DIR", help: "Save each timeline as a picture.")] + options
  }

  public func run(_ scenes: Scene...) -> Never {
    run { _ in scenes }
  }

  /// - Parameter scenes: Given the values of each option, by flag.
  public func run(_ scenes: @escaping @Sendable ([String: [String]]) -> [Scene]) -> Never {
    // Scenes wait a lot. The main thread stays free to serve the main queue, as in an app.
    Thread.detachNewThread {
      exit(perform(arguments: Array(CommandLine.arguments.dropFirst()), scenes: scenes))
    }
    while true { RunLoop.main.run(until: .distantFuture) }
  }

  func perform(arguments: [String], scenes: ([String: [String]]) -> [Scene]) -> Int32 {
    if arguments.contains("--help") || arguments.contains("-h") {
      say(help)
      return 0
    }
    do {
      let values = try parse(arguments)
      let folder = values["--svg"]?.last.map { URL(fileURLWithPath: $0) }
      if let folder { try makeFolder(folder) }
      say("Lesson \(id): \(title)", .bold)
      for (index, scene) in scenes(values).enumerated() {
        let picture = folder?.appendingPathComponent("lesson\(id)-scene\(index + 1).svg")
        try play(scene, number: index + 1, pauses: values["--step"] != nil, picture: picture)
      }
      say("\nRead Lessons/Lesson\(id)/README.md, then try Exercises/Exercise\(id)/README.md.")
      return 0
    } catch let contradiction as Contradiction {
      say("\nThis run contradicts the lesson, which would have said:", .red)
      say(contradiction.claim, indent: 3)
      return 1
    } catch {
      let reason = (error as? LessonError)?.reason ?? error.localizedDescription
      Terminal.write(terminal.wrapped("Lesson\(id): \(reason)") + "\n", to: .standardError)
      return 2
    }
  }

  private func play(_ scene: Scene, number: Int, pauses: Bool, picture: URL?) throws {
    say("\n\(number). \(scene.title)", .bold)
    say("\n\(scene.setUp)\n", indent: 3)
    var prediction = ""
    if pauses {
      say("\(scene.question) Type your prediction, then Return.", .yellow, indent: 3)
      Terminal.write("   > ")
      prediction = readLine() ?? ""
      say("")
    }
    let stage = Stage(terminal: terminal)
    try scene.play(stage)
    if !prediction.isEmpty { say("You predicted: \(prediction)", .yellow, indent: 3) }
    if let picture, let timeline = stage.shownTimeline {
      try Data(timeline.svg(title: scene.title).utf8).write(to: picture, options: .atomic)
      say("Saved \(picture.path)", .faint, indent: 3)
    }
  }

  private func parse(_ arguments: [String]) throws -> [String: [String]] {
    var values: [String: [String]] = [:]
    var rest = arguments[...]
    while let argument = rest.popFirst() {
      let parts = argument.split(separator: "=", maxSplits: 1).map(String.init)
      if argument == "--step" {
        values[argument] = []
      } else if let option = options.first(where: { $0.flag == parts.first }) {
        guard let value = parts.count == 2 ? parts[1] : rest.popFirst(), !value.hasPrefix("--")
        else { throw LessonError("\(option.flag) needs a value: \(option.flag) \(option.value)") }
        values[option.flag, default: []].append(value)
      } else {
        throw LessonError("there is no option '\(argument)'. Try: swift run Lesson\(id) --help")
      }
    }
    return values
  }

  private func makeFolder(_ folder: URL) throws {
    do {
      try FileManager.default.createDirectory(at: folder, withIntermediateDirectories: true)
    } catch {
      throw LessonError("can't make the folder \(folder.path): \(error.localizedDescription)")
    }
  }

  private var help: String {
    let rows =
      [("--step", "Pause before each scene, and ask for your prediction.")]
      + options.map { ("\($0.flag) \($0.value)", $0.help) } + [("--help", "Show this.")]
    return """
      Lesson \(id): \(title)

      Runs real operations on real queues, and draws what the queue believed against what the \
      work did. Its page is Lessons/Lesson\(id)/README.md.

      Usage: swift run Lesson\(id) [options]


      """ + rows.map { "  \($0.0)\n      \($0.1)" }.joined(separator: "\n")
  }

  private func say(_ text: String, _ style: Terminal.Style? = nil, indent: Int = 0) {
    let text = terminal.wrapped(text, indent: indent)
    Terminal.write((style.map { terminal.styled(text, $0) } ?? text) + "\n")
  }
}

/// The lesson could not do its job, for a reason that the user can mend.
public struct LessonError: Error {
  let reason: String

  public init(_ reason: String) {
    self.reason = reason
  }
}

struct Contradiction: Error {
  let claim: String
}
