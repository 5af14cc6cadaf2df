import Basics
import CourseEngine
import Foundation

extension Subcommand {
  static let overview = Subcommand(
    name: "", summary: "Where you are, and what to do next."
  ) { _ in
    let workspace = try Workspace()
    let passed = try workspace.course.exercises().map { exercise in
      try workspace.standing(in: exercise).status == .passed
    }
    let bar = passed.map { $0 ? "█" : "░" }.joined()
    let count = passed.count { $0 }
    Console.say("\(bar)  \(count) of \(passed.count) exercises passed\n", .bold)
    guard let next = try workspace.nextExercise() else {
      Console.say(allDone)
      return true
    }
    Console.say("Next is \(next.id): \(next.title)")
    if next.hasLesson {
      Console.say(
        "  Watch   swift run \(next.paths.lessonProgram) --step\n  Read    \(next.lessonPage)")
    }
    Console.say(
      """
        Solve   \(next.paths.task)
        Check   swift run course watch

      For every command: swift run course help
      """)
    return true
  }

  static let list = Subcommand(
    name: "list", summary: "Every exercise, and whether you have passed it."
  ) { _ in
    try Workspace().showList()
    return true
  }

  static let check = Subcommand(
    name: "check", usage: "[NN…]", count: 0...Int.max, takes: .exercises,
    summary: "Run the checks of these exercises, or of all.",
    options: [
      Option("--all", help: "Explain every failure, and not only the first."),
      Option("--json", help: "Print the verdicts as JSON."),
      Option("--html", "FILE", help: "Write the failing runs as one page, to step through."),
    ]
  ) { arguments in
    let workspace = try Workspace()
    let page = try arguments.page()
    let exercises = try arguments.exercises(in: workspace.course)
    let verdicts = try exercises.enumerated().map { index, exercise in
      let verdict = try workspace.check(exercise)
      guard !arguments.has("--json") else { return verdict }
      if index > 0 { Console.say() }
      let extent: VerdictScreen.Extent = arguments.has("--all") ? .everyFailure : .list
      VerdictScreen(verdict: verdict, exercise: exercise, extent: extent).show()
      return verdict
    }
    if let page { try workspace.writePage(of: exercises, to: page) }
    if arguments.has("--json") {
      try Console.json(JSONVerdicts(exercises: verdicts.map(\.withoutExplanations)))
    }
    let unjudged = verdicts.filter { $0.status == .notJudged }.map(\.id)
    guard unjudged.isEmpty else {
      throw CourseError("Not judged: \(unjudged.joined(separator: ", ")).")
    }
    return verdicts.allSatisfy { $0.status == .passed }
  }

  static let hint = Subcommand(
    name: "hint", usage: "[NN]", count: 0...1, takes: .exercises,
    summary: "The next of three hints for the check that is failing."
  ) { arguments in
    let workspace = try Workspace()
    if let exercise = try workspace.exercise(named: arguments.plain.first) {
      try workspace.showHint(for: exercise)
    } else {
      Console.say(allDone)
    }
    return true
  }

  static let skip = Subcommand(
    name: "skip", usage: "NN", count: 1...1, takes: .exercises,
    summary: "Go on to the next exercise. Passing this one later still counts."
  ) { arguments in
    let workspace = try Workspace()
    let exercise = try workspace.course.exercise(named: arguments.plain[0])
    try workspace.skip(exercise)
    let back = "To come back to it: swift run course watch \(exercise.id)"
    Console.say("Exercise \(exercise.id) is skipped. \(back)")
    if let next = try workspace.nextExercise(after: exercise.id), next.id != exercise.id {
      Console.say("Next is \(next.id): \(next.title)")
    }
    return true
  }

  static let reset = Subcommand(
    name: "reset", usage: "NN", count: 1...1, takes: .exercises,
    summary: "Put the stub back, and keep your answer as a backup."
  ) { arguments in
    let course = try Course.find()
    let exercise = try course.exercise(named: arguments.plain[0])
    guard let backup = try course.reset(exercise) else {
      Console.say("Exercise \(exercise.id) is already as it was at the start.")
      return true
    }
    Console.say("Exercise \(exercise.id) is as it was at the start. Your answer is kept in:")
    Console.verbatim(backup.path)
    return true
  }

  static let solution = Subcommand(
    name: "solution", usage: "NN", count: 1...1, takes: .exercises,
    summary: "Show the reference answer beside yours.",
    options: [Option("--yes", help: "Don't ask first if you haven't passed.")]
  ) { arguments in
    let workspace = try Workspace()
    let exercise = try workspace.course.exercise(named: arguments.plain[0])
    let reference = try exercise.reference()
    let answer = try exercise.currentAnswer()
    let mayShow = try arguments.has("--yes") || workspace.standing(in: exercise).status == .passed
    let question = "You haven't passed exercise \(exercise.id) yet. Show the answer anyway?"
    guard mayShow || Console.confirm(question) else {
      Console.say("The answer was not shown.\(exercise.wayToHint)")
      return true
    }
    for file in reference {
      Console.say(file.name, .bold)
      let yours = answer[name: file.name]?.text ?? ""
      Console.verbatim(Comparison(yours: yours, reference: file.text).text)
    }
    return true
  }

  static let shortcut = Subcommand(
    name: "shortcut", summary: "Print an alias that starts course without SwiftPM's delay."
  ) { _ in
    let program = Bundle.main.executableURL?.path ?? CommandLine.arguments[0]
    func quoted(_ text: String) -> String {
      "'\(text.replacingOccurrences(of: "'", with: "'\\''"))'"
    }
    Console.verbatim("alias course=\(quoted(quoted(program)))")
    // Under `eval` the student has just done what this says.
    guard Terminal.isScreen else { return true }
    Console.progress(
      #"To use it in this window: eval "$(swift run course shortcut)". After an update of the course, "#
        + "run that again.")
    return true
  }

  static let allDone =
    "You have passed every exercise. To use the library in your own apps, read Sources/AsyncOperations/README.md."
}

private struct JSONVerdicts: Encodable {
  let version = 1
  let exercises: [Verdict]
}
