import Basics
import Foundation

/// Judges each known mistake many times, to see that no check's status depends on luck.
package struct RepeatedRun: Sendable {
  package let mistakes: Int
  package let problems: [String]

  package init(of exercise: Exercise, runs: Int, by judge: Judge) throws {
    let reference = try exercise.reference()
    let all = try Mistake.all(for: exercise)
    let width = ProcessInfo.processInfo.activeProcessorCount
    mistakes = all.count
    problems = try all.parallelMap(width: width) { mistake in
      let answer = try mistake.applied(to: reference)
      let verdicts = try judge.examination(of: exercise).results(for: answer, runs: runs).map(
        \.verdict)
      return Self.differences(among: verdicts).map { "Mistake \"\(mistake.name)\": \($0)" }
    }.flatMap { $0 }
  }

  private static func differences(among verdicts: [Verdict]) -> [String] {
    let checks = Dictionary(grouping: verdicts.flatMap(\.checks), by: \.name)
    return checks.compactMap { name, runs -> String? in
      let statuses = Dictionary(grouping: runs, by: \.status)
      guard statuses.count > 1 else { return nil }
      let counts = statuses.map { "\($0.key) in \($0.value.count)" }.sorted()
      return "\"\(name)\" ended as \(counts.joined(separator: " and as ")) of \(runs.count) runs."
    }.sorted()
  }
}
