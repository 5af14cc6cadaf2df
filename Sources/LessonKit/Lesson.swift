// Lessons use Basics' `Locked`, and the timelines and probes of Schedules.
@_exported import Basics
import Foundation
import Questions
@_exported import Schedules

/// A lesson's command line. It plays scenes, and then ends the program.
///
/// The exit status is 0 if the run confirms the lesson, 1 if it doesn't, and 2 for wrong usage.
package struct Lesson: Sendable {
  package typealias Option = Basics.Option

  private let id: String
  private var paths: UnitPaths { UnitPaths(id) }
  private let title: String
  private let options: [Option]
  /// The course that it was built from.
  private let checkout: URL
  private let terminal = Terminal.standard

  /// - Parameters:
  ///   - options: The lesson's own options, besides those that every lesson has.
  ///   - mainFile: The lesson's `Scenes/main.swift`, from which it finds its questions.
  package init(_ id: String, _ title: String, options: [Option] = [], mainFile: String = #filePath)
  {
    self.id = id
    self.title = title
    checkout = URL(fileURLWithPath: mainFile).parent.parent.parent.parent
    let step = Option("--step", help: "Ask for your prediction before each scene, and mark it.")
    let svg = Option("--svg", "DIR", help: "Save each timeline as a picture.")
    let record = Option("--record", "FILE", help: "Save what the scenes show, for course book.")
    self.options = [step, svg, record] + options + [Option("--help", help: "Show this.")]
  }

  /// Plays `scenes` in order.
  package func run(_ scenes: Scene...) -> Never {
    run { _ in scenes }
  }

  /// Plays the scenes that `scenes` returns. It is given the values of each option, by flag.
  package func run(_ scenes: @escaping @Sendable ([String: [String]]) -> [Scene]) -> Never {
    // Scenes wait a lot. The main thread stays free to serve the main queue, as in an app.
    Thread.detachNewThread {
      exit(perform(arguments: Array(CommandLine.arguments.dropFirst()), scenes: scenes))
    }
    while true { RunLoop.main.run(until: .distantFuture) }
  }

  /// - Parameter asker: What asks the questions, if the replies do not come from standard input.
  func perform(arguments: [String], asker: Asker? = nil, scenes: ([String: [String]]) -> [Scene])
    -> Int32
  {
    if arguments.contains("--help") || arguments.contains("-h") {
      terminal.say(help)
      return 0
    }
    do {
      let values = try Arguments(arguments, options: options, count: 0...0, usage: usage).values
      let folder = values["--svg"]?.last.map { path in URL(fileURLWithPath: path) }
      try folder?.makeFolder()
      var quiz = try values["--step"] == nil ? nil : makeQuiz(asker: asker)
      let file = checkout / paths.questions
      let questions = try file.exists ? Question.all(in: file) : []
      terminal.say("Lesson \(id): \(title)", .bold)
      var records: [RecordedScene] = []
      for (index, scene) in scenes(values).enumerated() {
        let picture = folder.map { folder in folder / "lesson\(id)-scene\(index + 1).svg" }
        terminal.say("\n\(index + 1). \(scene.title)\n", .bold)
        questions.first { $0.title == scene.title }?.introduce(on: terminal)
        records.append(try play(scene, quiz: &quiz, picture: picture))
        quiz?.pause()
      }
      if let path = values["--record"]?.last {
        try URL(fileURLWithPath: path).write(records.json())
      }
      quiz?.finish()
      terminal.say("\nRead \(paths.lessonPage), then try \(paths.task).")
      return 0
    } catch let contradiction as Contradiction {
      terminal.say("\nThis run contradicts the lesson, which would have said:", .red)
      terminal.say(contradiction.claim, indent: 3)
      return 1
    } catch let standstill as Standstill {
      terminal.say("\n\(standstill.reason)", .red)
      terminal.say(
        "If you have changed the lesson's code, this is what your change does.", indent: 3)
      return 1
    } catch {
      Terminal.write(
        terminal.wrapped("\(paths.lessonProgram): \(error.reason)") + "\n", to: .standardError)
      return 2
    }
  }

  private func makeQuiz(asker: Asker?) throws -> Quiz {
    let namedRoot = ProcessInfo.processInfo.environment["COURSE_ROOT"]
    let root = namedRoot.map { path in URL(fileURLWithPath: path) } ?? checkout
    return try Quiz(
      lesson: id, file: checkout / paths.questions, root: root, terminal: terminal,
      asker: asker ?? Asker(terminal: terminal))
  }

  private func play(_ scene: Scene, quiz: inout Quiz?, picture: URL?) throws -> RecordedScene {
    let stage = Stage(terminal: terminal, title: scene.title)
    if let requirement = scene.requirement, try !requirement.isMet() {
      stage.introduce(
        "This scene is left out, because it needs \(requirement.name). "
          + "\(paths.lessonPage) says what it shows.")
      return stage.record
    }
    let prediction = try quiz?.ask(before: scene)
    if !scene.setUp.isEmpty { stage.introduce(scene.setUp) }
    // A run that contradicts the lesson throws here, so its prediction is never marked.
    do {
      try scene.play(stage)
    } catch let standstill as Standstill {
      if stage.hasLanes { stage.showTimeline() }
      throw standstill
    }
    if let prediction { quiz?.mark(prediction, outcome: stage.outcome.value) }
    let timelines = stage.record.parts.compactMap {
      if case .timeline(let svg) = $0 { svg } else { nil }
    }
    if let picture, let svg = timelines.last {
      try picture.write(svg)
      terminal.say("Saved \(picture.path)", .faint, indent: 3)
    }
    return stage.record
  }

  private var usage: String {
    "swift run \(paths.lessonProgram) [options]. For the options, add --help."
  }

  private var help: String {
    """
    Lesson \(id): \(title)

    Runs real operations on real queues, and draws what the queue believed against what the work \
    did. Its page is \(paths.lessonPage).

    Usage: swift run \(paths.lessonProgram) [options]

    \(options.map(\.entry).joined(separator: "\n"))
    """
  }
}

/// The lesson could not do its job, for a reason that the user can fix.
package typealias LessonError = CourseError

/// A run did not confirm what the lesson says.
struct Contradiction: Error {
  let claim: String
}

/// What a scene waits for never came.
struct Standstill: Error {
  let reason: String
}
