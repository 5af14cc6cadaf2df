import Basics
import Foundation

/// The course as one student has it: their answers, judged, and what has been saved about them.
package struct Workspace: Sendable {
  package typealias Standing = (status: Verdict.Status, points: Int, notExploredBecause: String?)

  package let course: Course
  package let judge: Judge
  private let tell: @Sendable (String) -> Void

  /// - Parameter tell: Told of whatever takes a while, and of a damaged record.
  package init(course: Course, tell: @escaping @Sendable (String) -> Void) throws {
    self.course = course
    self.tell = tell
    judge = try Judge(course: course)
  }

  var record: StudentRecord.Store { StudentRecord.Store(folder: course.studentFolder, warn: tell) }

  /// Changes when an update changes how the exercise is checked.
  package func stamp(of exercise: Exercise) -> [String] { course.stamp(of: exercise.paths) }

  package func check(_ exercise: Exercise, answer: [SourceFile]? = nil, afresh: Bool = false) throws
    -> Verdict
  {
    let answer = try answer ?? exercise.currentAnswer()
    // First, so that the time that this takes is not put down to the answer.
    if !answer.areStill(exercise.stubs) { try judge.prepare(for: exercise) }
    let judged = DispatchSemaphore(value: 0)
    _ = startSystemThread { [tell] in
      guard judged.wait(timeout: .now() + 4) == .timedOut else { return }
      tell("Still checking. This can take half a minute.")
    }
    defer { judged.signal() }
    let verdict = try judge.verdict(on: answer, for: exercise, afresh: afresh)
    try record.update { $0.note(verdict, on: answer, for: exercise) }
    return verdict
  }

  /// Checks again only if the answer has changed since it was last judged.
  package func standing(in exercise: Exercise) throws -> Standing {
    let answer = try exercise.currentAnswer()
    if let entry = try record.read().entry(on: answer, for: exercise) {
      return (entry.status, entry.points, entry.notExploredBecause)
    }
    if !answer.areStill(exercise.stubs) { tell("Checking exercise \(exercise.id)…") }
    let verdict = try check(exercise, answer: answer)
    return (verdict.status, verdict.points, verdict.notExploredBecause)
  }

  /// The first exercise that has not been passed, looking after `id` first. Skipped ones come last.
  package func nextExercise(after id: String = "") throws -> Exercise? {
    var all = try course.exercises()
    // It is for beginners, so a student who has begun elsewhere is not sent back to it.
    if let first = all.first, first.id == "00", try !hasBegun(first),
      try all.dropFirst().contains(where: hasBegun)
    {
      all.removeFirst()
    }
    let inOrder = all.filter { $0.id > id } + all.filter { $0.id <= id }
    let skipped = try skippedExercises()
    let line =
      inOrder.filter { !skipped.contains($0.id) } + inOrder.filter { skipped.contains($0.id) }
    return try line.first { try standing(in: $0).status != .passed }
  }

  package func skippedExercises() throws -> [String] { try record.read().skipped ?? [] }

  package func skip(_ exercise: Exercise) throws {
    try record.update { $0.skipped = Set(($0.skipped ?? []) + [exercise.id]).sorted() }
  }

  private func hasBegun(_ exercise: Exercise) throws -> Bool {
    try !exercise.currentAnswer().areStill(exercise.stubs)
  }

  /// The named exercise, or else the one whose folder we are in, or else the next.
  package func exercise(named name: String?) throws -> Exercise? {
    let here = URL(fileURLWithPath: FileManager.default.currentDirectoryPath).lastPathComponent
    let name = name ?? course.ids.first { UnitPaths($0).module == here }
    return try name.map(course.exercise) ?? nextExercise()
  }

  /// Counts one more hint for a check, and returns how many of them may now be shown.
  package func takeHint(for check: Check, of exercise: Exercise) throws -> Int {
    try record.update { record in
      let shown = record.hints[exercise.id]?[check.title] ?? 0
      let count = min(exercise.hints(for: check).count, shown + 1)
      record.hints[exercise.id, default: [:]][check.title] = count
      return count
    }
  }
}
