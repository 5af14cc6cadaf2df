import Basics
import CourseEngine
import Foundation

extension Subcommand {
  static let watch = Subcommand(
    name: "watch", usage: "[NN]", count: 0...1, takes: .exercises,
    summary: "Check on every save, and show one problem at a time."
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
  var verdict: Verdict?
  var isPassed: Bool { verdict?.status == .passed }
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
        try check(answer, afresh: key == "r")
      }
      if key == "s", verdict?.status == .compileError {
        Console.say("\nYour code must compile before you can step through it.")
        showKeys()
      } else if key == "s" {
        try workspace.step(through: exercise, keyboard: keyboard)
        keyboard.quitsAtOnce.value = true
        judged = nil
      }
      if key == "q" { Shutdown.exit(status: 0) }
      if key == "e" { try edit() }
      if key == "n", isPassed { guard try moveOn() else { return } }
      guard let key, "hla".contains(key) else { continue }
      Console.say()
      if key == "h" { try workspace.showHint(for: exercise) }
      if key == "l" { try workspace.showList() }
      if key == "a", let verdict {
        VerdictScreen(verdict: verdict, exercise: exercise, extent: .everyFailure).show()
      }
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

  private mutating func check(_ answer: [SourceFile], afresh: Bool) throws {
    Console.progress("Checking exercise \(exercise.id)…")
    try takeInUpdate()
    let verdict = try workspace.check(exercise, answer: answer, afresh: afresh)
    // The verdict on a file that has been saved again is already out of date.
    judged = (try? exercise.currentAnswer()) == answer ? answer : nil
    guard judged != nil else { return }
    self.verdict = verdict
    Terminal.clear()
    if let news = news.take() { Console.say(news, .yellow) }
    VerdictScreen(verdict: verdict, exercise: exercise, extent: .firstFailure).show()
    showKeys()
    guard verdict.status == .notStarted else { return }
    // While the student reads the task, so that the first save needn't wait.
    _ = startSystemThread(stackSize: 1 << 23) { [judge = workspace.judge, exercise] in
      try? judge.prepare(for: exercise)
    }
  }

  /// Returns whether any exercise is left.
  private mutating func moveOn() throws -> Bool {
    guard let next = try workspace.nextExercise(after: exercise.id) else { return false }
    exercise = next
    (judged, verdict) = (nil, nil)
    let lesson = next.hasLesson ? "run swift run \(next.paths.lessonProgram) --step, and " : ""
    news = "Next: \(lesson)read \(next.lessonPage).\n"
    return true
  }

  /// Hands the terminal to the student's editor, until that ends.
  private mutating func edit() throws {
    defer { keyboard.resume() }
    let environment = ProcessInfo.processInfo.environment
    guard
      let editor = [environment["VISUAL"], environment["EDITOR"]].compactMap({ $0 }).first(where: {
        !$0.isEmpty
      })
    else {
      return Console.say("To open your files with e, first name your editor: export EDITOR=nano")
    }
    let files = exercise.stubs.map { workspace.course.root / exercise.paths.answer / $0.name }
    // The variable may hold options too, as in "code --wait".
    let status = try keyboard.lendTerminal(
      to: ["/bin/sh", "-c", "\(editor) \"$@\"", "sh"] + files.map(\.path))
    guard status == 0 else {
      return Console.say("Your editor, \(editor), did not end normally.", .red)
    }
    judged = nil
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
    let keys =
      isPassed
      ? "n next exercise  e edit  l list" : "h hint  s step  a all  e edit  l list  r again"
    Console.say("Watching \(exercise.paths.module).  \(keys)  q quit", .faint)
  }
}
