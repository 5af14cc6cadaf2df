import CourseEngine
import Foundation

/// The course as one student has it: their answers, judged, and what has been saved about them.
struct Student: Sendable {
  let course: Course
  private let judge: Judge

  init() throws {
    course = try Course.find()
    judge = try Judge(course: course)
  }

  func check(_ exercise: Exercise, answer: [SourceFile]? = nil, afresh: Bool = false) throws
    -> Verdict
  {
    let answer = try answer ?? exercise.currentAnswer()
    let isStarted = !exercise.isUntouched(answer)
    if isStarted, !(course.cache / "modules").exists {
      Console.progress("Preparing the checks. This takes a while, once.")
    }
    let verdict =
      try afresh && isStarted
      ? judge.freshVerdict(on: answer, for: exercise) : judge.verdict(on: answer, for: exercise)
    try updateRecord { $0.note(verdict, on: answer, for: exercise) }
    return verdict
  }

  /// Checks again only if the answer has changed since it was last judged.
  func standing(in exercise: Exercise) throws -> (status: Verdict.Status, points: Int) {
    let answer = try exercise.currentAnswer()
    let record = try StudentRecord.load(from: course, warn: Console.progress)
    if let entry = record.entry(on: answer, for: exercise) { return (entry.status, entry.points) }
    if !exercise.isUntouched(answer) { Console.progress("Checking exercise \(exercise.id)…") }
    let verdict = try check(exercise, answer: answer)
    return (verdict.status, verdict.points)
  }

  /// The first exercise that has not been passed, looking after `id` first.
  func nextExercise(after id: String = "") throws -> Exercise? {
    let all = try course.exercises()
    return try (all.filter { $0.id > id } + all.filter { $0.id <= id })
      .first { try standing(in: $0).status != .passed }
  }

  /// The named exercise, or else the one whose folder we are in, or else the next.
  func exercise(named name: String?) throws -> Exercise? {
    let here = URL(fileURLWithPath: FileManager.default.currentDirectoryPath).lastPathComponent
    guard let name = name ?? course.ids.first(where: { "Exercise\($0)" == here }) else {
      return try nextExercise()
    }
    return try course.exercise(named: name)
  }

  @discardableResult
  func updateRecord<Result>(_ change: (inout StudentRecord) -> Result) throws -> Result {
    var record = try StudentRecord.load(from: course, warn: Console.progress)
    let result = change(&record)
    try record.save(in: course)
    return result
  }

  func showList() throws {
    for exercise in try course.exercises() {
      let (status, points) = try standing(in: exercise)
      let line = "\(exercise.id)  \(exercise.title)"
      switch status {
      case .passed: Console.say("✓ \(line): \(points)/\(exercise.maxPoints)", .green)
      case .failed: Console.say("✗ \(line): \(points)/\(exercise.maxPoints)", .red)
      case .compileError: Console.say("✗ \(line): doesn't compile", .red)
      case .notStarted: Console.say("· \(line): not started")
      }
    }
  }

  /// The next hint for the first check that is failing.
  func showHint(for exercise: Exercise) throws {
    let verdict = try check(exercise)
    guard let check = zip(exercise.checks, verdict.checks).first(where: { $1.status != .passed })?.0
    else { return Console.say("Exercise \(exercise.id) passes, so you need no hint.") }
    if verdict.status == .compileError {
      Console.show(verdict, of: exercise)
      return Console.say("Mend the first error first: the later ones often follow from it.")
    }
    let hints = exercise.hints(for: check)
    let shown = try updateRecord { record in
      let count = min(hints.count, (record.hints[exercise.id]?[check.title] ?? 0) + 1)
      record.hints[exercise.id, default: [:]][check.title] = count
      return count
    }
    Console.say("Exercise \(exercise.id): \(check.title)", .bold)
    for (index, hint) in hints.prefix(shown).enumerated() {
      Console.say(
        "Hint \(index + 1) of \(hints.count): \(hint)", index + 1 < shown ? .faint : nil, indent: 2)
    }
    Console.say(
      shown < hints.count
        ? "Ask again for the next one."
        : "That was the last. Read \(exercise.lessonPage), \"\(check.section)\".")
  }
}
