/// What became of one check.
package struct CheckVerdict: Codable, Equatable, Sendable {
  package enum Status: String, Codable, Sendable {
    case passed, failed, timedOut, crashed, notRun
  }

  package let name: String
  package let status: Status
  /// Why it did not pass. For a pass, any remarks on how it was judged.
  package let message: String

  package init(name: String, status: Status, message: String) {
    (self.name, self.status, self.message) = (name, status, message)
  }
}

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

  /// A pass needs a passing result for every check that the exercise has.
  init(_ exercise: Exercise, results: [CheckVerdict]) {
    let checks = exercise.checks.map { check in
      results.first { $0.name == check.title }
        ?? CheckVerdict(name: check.title, status: .notRun, message: "")
    }
    self.checks = checks
    (id, maxPoints, message) = (exercise.id, exercise.maxPoints, nil)
    status = checks.allSatisfy { $0.status == .passed } ? .passed : .failed
    points = zip(exercise.checks, checks).filter { $1.status == .passed }.map(\.0.points).reduce(
      0, +)
  }

  package init(_ exercise: Exercise, notRun status: Status, message: String) {
    (id, points, maxPoints) = (exercise.id, 0, exercise.maxPoints)
    (self.status, self.message) = (status, message)
    checks = exercise.checks.map { CheckVerdict(name: $0.title, status: .notRun, message: message) }
  }
}
