import Basics
import CourseEngine
import Foundation

extension Subcommand {
  static let watch = Subcommand(
    name: "watch", usage: "[NN]", count: 0...1,
    summary: "Check on every save, and move on after a pass."
  ) { arguments in
    let workspace = try Workspace()
    if let exercise = try workspace.exercise(named: arguments.plain.first) {
      var watch = Watch(workspace: workspace, exercise: exercise)
      try watch.run()
    }
    Console.say(allDone)
    return true
  }
}

/// Looks at the files' content many times a second. Unlike file events, that can't miss a save by
/// rename, or one made while the checks were running.
private struct Watch {
  var workspace: Workspace
  var exercise: Exercise
  let keyboard = Keyboard(quitsAtOnce: true)
  /// The answer whose verdict is on the screen.
  var judged: [SourceFile]?
  var isText: Bool = true
  /// What to say above the next verdict.
  var news: String?

  /// Of the files from which the workspace and the exercise were read.
  var stamp: [String] = []

  /// Returns when every exercise has been passed.
  mutating func run() throws {
    var previous: [SourceFile]?
    stamp = workspace.stamp(of: exercise)
    while true {
      let key = keyboard.next(waiting: .milliseconds(20))
      // An editor may take a moment over a save, so a change must be seen twice.
      let answer = currentAnswer()
      defer { previous = answer }
      if let answer, key == "r" || (answer != judged && answer == previous) {
        guard try check(answer, afresh: key == "r") else { return }
      }
      if key == "s" {
        try workspace.step(through: exercise, keyboard: keyboard)
        keyboard.quitsAtOnce.value = true
        judged = nil
      }
      if key == "q" { Shutdown.exit(status: 0) }
      guard key == "h" || key == "l" else { continue }
      Console.say()
      try key == "h" ? workspace.showHint(for: exercise) : workspace.showList()
      showKeys()
    }
  }

  /// Nil in the middle of a save, or if a file is no text. That is said once.
  private mutating func currentAnswer() -> [SourceFile]? {
    let wasText = isText
    isText = true
    do {
      return try exercise.currentAnswer()
    } catch let error as TextFile.NotUnicode {
      isText = false
      judged = nil
      if wasText { Console.say(error.reason, .red) }
    } catch {}
    return nil
  }

  /// Returns whether any exercise is left.
  private mutating func check(_ answer: [SourceFile], afresh: Bool) throws -> Bool {
    Console.progress("Checking exercise \(exercise.id)…")
    try takeInUpdate()
    let verdict = try workspace.check(exercise, answer: answer, afresh: afresh)
    judged = answer
    // The verdict on a file that has been saved again is already out of date.
    guard (try? exercise.currentAnswer()) == answer else {
      judged = nil
      return true
    }
    // A pass stays on the screen above the next exercise.
    let clears = news == nil && Terminal.columns != nil
    Terminal.write(clears ? "\u{1B}[H\u{1B}[2J" : "\n")
    if let news { Console.say(news, .yellow) }
    news = nil
    Console.show(verdict, of: exercise)
    guard verdict.status == .passed else {
      showKeys()
      return true
    }
    guard let next = try workspace.nextExercise(after: exercise.id) else { return false }
    exercise = next
    judged = nil
    let lesson = next.hasLesson ? "run swift run \(next.paths.lessonProgram), and " : ""
    news = "Next: \(lesson)read \(next.lessonPage).\n"
    return true
  }

  /// `git pull` or `course update` may have changed the checks since they were read.
  private mutating func takeInUpdate() throws {
    let now = workspace.stamp(of: exercise)
    guard now != stamp else { return }
    stamp = now
    workspace = try Workspace()
    exercise = try workspace.course.exercise(named: exercise.id)
  }

  private func showKeys() {
    Console.say(
      "\nWatching \(exercise.paths.answer).  h hint  s step  l list  r run again  q quit", .faint)
  }
}
