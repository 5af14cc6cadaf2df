import Basics
import CourseEngine
import Exploring
import Foundation

extension Subcommand {
  static let step = Subcommand(
    name: "step", usage: "[NN]", count: 0...1, takes: .exercises,
    summary: "Be the scheduler of the check that your answer fails."
  ) { arguments in
    let workspace = try Workspace()
    guard let exercise = try workspace.exercise(named: arguments.plain.first) else {
      Console.say(allDone)
      return true
    }
    try workspace.step(through: exercise, keyboard: Keyboard(quitsAtOnce: false))
    return true
  }

  static let play = Subcommand(
    name: "play", usage: "[LEVEL]", count: 0...1,
    summary: "Be the scheduler, and make a short program fail. Without a name, list the levels."
  ) { arguments in
    let workspace = try Workspace()
    if let name = arguments.plain.first {
      try workspace.play(workspace.course.level(named: name))
    } else {
      try workspace.showLevels()
    }
    return true
  }
}

extension Workspace {
  /// Opens the first check that fails.
  func step(through exercise: Exercise, keyboard: Keyboard) throws {
    Console.progress("Preparing the steps…")
    let answer = try exercise.currentAnswer()
    var verdict = try check(exercise, answer: answer)
    // Some stubs are faulty programs, whose failure is worth watching.
    if verdict.status == .notStarted { verdict = try judge.freshVerdict(on: answer, for: exercise) }
    guard verdict.status == .failed else {
      VerdictScreen(verdict: verdict, exercise: exercise).show()
      return Console.say("No check has run and failed, so there is nothing to step through.")
    }
    try judge.withFailingRuns(of: verdict, on: answer, for: exercise) { failing in
      guard let (check, open) = failing.first else {
        try judge.compiler.requireExplorer()
        return Console.say("Your answer fails only on real threads, which can't be stepped.")
      }
      var game = Game(try open())
      let goal =
        game.stepper.failsInUsualOrder
        ? "This check fails in the usual order. Press n to follow it."
        : "Choose who runs next, and find the order that fails."
      let screen = StepScreen(
        heading: "Exercise \(exercise.id): \(check.title)", goal: goal, keyboard: keyboard)
      try screen.play(&game)
    }
  }

  func writePage(of exercises: [Exercise], to file: URL) throws {
    let runs = try exercises.flatMap { exercise in
      let answer = try exercise.currentAnswer()
      let verdict = try judge.verdict(on: answer, for: exercise)
      return try judge.withFailingRuns(of: verdict, on: answer, for: exercise) { failing in
        try failing.map { ("\(exercise.id): \($0.check.title)", try $0.open()) }
      }
    }
    try file.write(RunPage(title: "Failing checks", runs: runs, courseAt: course.root).html)
    Console.progress(
      runs.isEmpty
        ? "No check has failed under the explorer, so \(file.path) has no steps."
        : "The failing runs are in \(file.path).")
  }

  func showLevels() throws {
    let won = try levelsWon()
    let levels = try course.levels()
    for (number, level) in zip(1..., levels) {
      let isWon = won.contains(level.name)
      let line = "\(number < 10 ? " " : "")\(number)  \(level.name) (Lesson \(level.lesson))"
      Console.say("\(isWon ? "✓" : "·") \(line)", isWon ? .green : nil)
    }
    guard let next = levels.first(where: { !won.contains($0.name) }) else { return }
    Console.say("\nNext: swift run course play \(next.name)")
  }

  func play(_ level: Level) throws {
    let screen = StepScreen(
      heading: "\(level.name), from Lesson \(level.lesson)", goal: level.goal,
      keyboard: Keyboard(quitsAtOnce: false))
    Console.progress("Preparing the level…")
    guard try play(level, by: { try screen.play(&$0, endsAtWin: true) }) else { return }
    Console.say("\nYou win! \(level.moral)", .green)
    Console.say("Press any key to see the fix.", .faint)
    _ = screen.keyboard.next()
    Terminal.clear()
    Console.say("The fix: - marks a line that goes, and + a new one.", .bold)
    Console.verbatim(Comparison(yours: level.faulty.text, reference: level.fixed.text).changes)
    let schedules = try proveFix(of: level).counting("order")
    Console.say("\nNo order breaks it. The explorer tried \(schedules), and no other can differ.")
    Console.say("For the other levels: swift run course play")
  }
}
