import Basics
import Foundation

/// Checks an exercise's checks with every mutant of its correct answers. A mutant that passes must
/// be listed in `Survivors.md`, under the reason why it is still correct.
package struct MutationRun: Sendable {
  /// How many mutants compiled, and how many of those passed.
  package let tried: Int
  package let survivors: Int
  package let problems: [String]

  package init(of exercise: Exercise, by judge: Judge) throws {
    let mutants = try Self.mutants(of: exercise, in: judge.course)
    let width = ProcessInfo.processInfo.activeProcessorCount
    let statuses = try mutants.parallelMap(width: width) { mutant in
      try judge.verdict(on: mutant.answer, for: exercise).status
    }
    let passed = zip(mutants, statuses).filter { $0.1 == .passed }.map(\.0.name)
    let explained = try Self.explainedSurvivors(of: exercise)
    tried = statuses.count { $0 != .compileError }
    survivors = passed.count
    problems =
      passed.filter { !explained.contains($0) }.map { "Unexplained: \($0)" }
      + explained.filter { !passed.contains($0) }.map { "No longer survives: \($0)" }
  }

  package static func mutants(of exercise: Exercise, in course: Course) throws -> [(
    name: String, answer: [SourceFile]
  )] {
    let reference = try exercise.reference()
    var mutants: [(name: String, answer: [SourceFile])] = []
    for (name, answer) in try [("Reference", reference)] + exercise.alternatives() {
      for file in answer where name == "Reference" || !reference.contains(file) {
        let place = "\(name)/\(file.name.dropLast(".swift".count))"
        mutants += try Mutant.all(of: file, in: course).map {
          ("\(place): \($0.name)", answer.replaced(by: [$0.file]))
        }
      }
    }
    return mutants
  }

  package static func explainedSurvivors(of exercise: Exercise) throws -> [String] {
    let page = exercise.root / exercise.paths.survivors
    return page.exists ? try SourceFile(page).text.captures("(?m)^- (.+)").map { $0[0] } : []
  }
}
