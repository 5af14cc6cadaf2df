import Basics
import Exploring
import Foundation
import Toolchain

extension Judge {
  package typealias FailingRun = (check: Check, open: () throws -> Stepper)

  /// Calls `body` with a way to open each failing schedule that the verdict has kept.
  package func withFailingRuns<Result>(
    of verdict: Verdict, on answer: [SourceFile], for exercise: Exercise,
    body: ([FailingRun]) throws -> Result
  ) throws -> Result {
    let failing = zip(exercise.checks, verdict.checks).filter { $1.replay != nil }
    guard !failing.isEmpty else { return try body([]) }
    return try compiler.cache.withScratchFolder { folder in
      let program = try program(of: answer, for: exercise, in: folder)
      let runs = failing.map { check, result -> FailingRun in
        (check, { try Stepper(program, entry: check.name, schedule: result.replay) })
      }
      return try body(runs)
    }
  }

  /// Each exercise keeps the explored program of its latest failure.
  func keptProgram(of answer: [SourceFile], for exercise: Exercise) throws -> Cache.Entry {
    compiler.cache.entry(
      "programs", for: [try fingerprint(of: answer, for: exercise)], slot: exercise.id)
  }

  private func program(of answer: [SourceFile], for exercise: Exercise, in folder: URL) throws
    -> ExploredProgram
  {
    if let executable = try keptProgram(of: answer, for: exercise).data {
      return try ExploredProgram(executable: executable, of: answer, compiler: compiler, in: folder)
    }
    try compiler.requireExplorer()
    guard var build = try examination(of: exercise).buildForExplorer(answer, in: folder) else {
      throw CourseError("Exercise \(exercise.id) has no check that is explored.")
    }
    try build.skipBadLines()
    return build.program
  }
}
