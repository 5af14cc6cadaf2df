import CourseEngine
import Schedules

extension Gradebook {
  /// What one student has for one exercise.
  package struct Mark: Codable, Sendable {
    package enum Status: String, Codable, Sendable {
      case passed, failed, notStarted, compileError, missing, refused
      /// The grader failed, has not reached this answer yet, or could not explore it.
      case notGraded
    }

    package let id: String
    package var status: Status
    /// Nil if it was not graded.
    package var points: Double?
    /// Why no check ran.
    package var message: String?
    /// In the order of the exercise's checks, or none.
    var checks: [CheckVerdict] = []
    /// What the checks gave, if a late rule or an adjustment has changed that.
    var earned: Double?
    /// Why the mark may be too high.
    var notExploredBecause: String?
    var readBecause: String?
    /// The name under which the answer is saved. The first release saved none.
    var answer: String?
    /// The same for answers that differ only in spacing and comments.
    var shape: String?
    /// Nil if the student was in no download for this exercise.
    var timing: Timing?
    /// Until they are added to the student's own.
    var files: [String: String]?
    var notes: [String]?

    /// Whether it has no points because the explorer could not follow the answer.
    package var isHeldBack: Bool { status == .notGraded && notExploredBecause != nil }
    var isPending: Bool { status == .notGraded && message == nil }
    /// Whether the student handed in something of their own.
    var hasAnswer: Bool {
      [.passed, .failed, .compileError].contains(status) || status == .notGraded && answer != nil
    }
  }
}

extension Gradebook.Mark {
  init(missing id: String) {
    self.init(id: id, status: .missing, points: 0, message: "Nothing was handed in.")
  }

  mutating func record(_ verdict: Verdict, for exercise: Gradebook.GradedExercise) {
    status =
      switch verdict.status {
      case .passed: .passed
      case .failed: .failed
      case .notStarted: .notStarted
      case .compileError: .compileError
      case .notJudged: .notGraded
      }
    points = status == .notGraded ? nil : exercise.points(for: verdict.checks)
    message = verdict.message
    notExploredBecause = verdict.notExploredBecause
    readBecause = verdict.readBecause
    checks = verdict.message == nil ? verdict.checks.map(\.withoutExplanation) : []
  }

  /// Readies an earlier run's mark for today's checks. Without a saved answer, it can only be kept.
  mutating func reopen(for exercise: Gradebook.GradedExercise) {
    earned = nil
    guard hasAnswer else { return }
    if answer != nil {
      status = .notGraded
      points = nil
      message = nil
      notExploredBecause = nil
      checks = []
    } else if checks.map(\.name) == exercise.checks.map(\.name) {
      points = exercise.points(for: checks)
    } else if !checks.isEmpty {
      checks = []
      message = "This mark is from an earlier run, with other checks."
    }
  }
}
