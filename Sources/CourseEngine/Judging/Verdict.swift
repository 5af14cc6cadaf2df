import Schedules

/// What became of one answer. Encoded, it is an entry of `course check --json`.
package struct Verdict: Codable, Equatable, Sendable {
  package enum Status: String, Codable, Sendable {
    case passed, failed, notStarted, compileError
  }

  package let id: String
  package let status: Status
  package let points: Int
  package let maxPoints: Int
  /// In the order of the exercise's checks.
  package let checks: [CheckVerdict]
  /// Why no check could run: where to begin, or what the compiler said.
  package let message: String?
  /// Whether all that should be explored was. A stored verdict may not say.
  package private(set) var explored: Bool? = false
  /// If checks ran and something was not explored: why, in words that follow "because".
  package private(set) var notExploredBecause: String?
  /// How many schedules the explorer tried.
  package private(set) var schedules: Int?
  /// For a grader: why somebody should read the answer, in words that follow "it".
  package var readBecause: String?
  /// Whether the machine may have had a part in it. Such a verdict is shown, but never stored.
  package internal(set) var isInDoubt: Bool = false

  private enum CodingKeys: CodingKey {
    case id, status, points, maxPoints, checks, message, explored, notExploredBecause, schedules
    case readBecause
  }

  /// A pass needs a passing result for every check that the exercise has.
  init(_ exercise: Exercise, results: [CheckVerdict], exploration: ExplorationSummary = .init()) {
    let checks = exercise.checks.map { check in
      results.first { $0.name == check.title }
        ?? CheckVerdict(name: check.title, status: .notRun)
    }
    self.checks = checks
    id = exercise.id
    status = checks.allSatisfy { $0.status == .passed } ? .passed : .failed
    let passed = zip(exercise.checks, checks).filter { $1.status == .passed }
    points = passed.map(\.0.points).reduce(0, +)
    maxPoints = exercise.maxPoints
    message = nil
    explored = exploration.gap == nil && exploration.schedules > 0
    notExploredBecause = exploration.gap
    schedules = exploration.schedules
    isInDoubt = exploration.isInDoubt
  }

  package init(_ exercise: Exercise, notRun status: Status, message: String) {
    id = exercise.id
    self.status = status
    points = 0
    maxPoints = exercise.maxPoints
    self.message = message
    checks = exercise.checks.map { CheckVerdict(name: $0.title, status: .notRun, message: message) }
  }
}
