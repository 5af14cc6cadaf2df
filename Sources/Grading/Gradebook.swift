import CourseEngine

/// The marks of a class. Encoded, it is `grades.json`. It holds no dates or durations, so the same
/// submissions give the same files.
package struct Gradebook: Codable, Sendable {
  /// An exercise, as it was graded.
  package struct Task: Codable, Sendable {
    package let id: String
    let title: String
    let lesson: String
    let checks: [Criterion]
    let maxPoints: Double
  }

  struct Criterion: Codable, Sendable {
    let name: String
    let points: Double
    let isHidden: Bool
    /// The heading to read in the lesson.
    let section: String
  }

  package struct Student: Codable, Sendable {
    package let name: String
    package let id: String
    package let layout: Layout
    package var notes: [String]
    /// Where each answer file was found.
    var files: [String: String] = [:]
    /// In the order of the gradebook's exercises.
    package var exercises: [Mark] = []
    /// Nil unless every exercise has a mark.
    package var total: Double?
  }

  package struct Mark: Codable, Sendable {
    package enum Status: String, Codable, Sendable {
      case passed, failed, notStarted, compileError, missing, refused
      /// The grader's fault, or its turn has not come.
      case notGraded
    }

    package let id: String
    package let status: Status
    /// Nil if it was not graded.
    package let points: Double?
    /// Why no check ran.
    package var message: String?
    /// In the order of the exercise's checks, or none.
    var checks: [CheckVerdict] = []
  }

  var version: Int = 1
  package let exercises: [Task]
  package let maxPoints: Double
  package var students: [Student] = []
  package var unattributed: [Stray] = []

  init(for assignment: Assignment) {
    exercises = assignment.exercises.map { exercise in
      let points = assignment.weights.points(in: exercise)
      let checks = zip(exercise.checks, points).map {
        Criterion(
          name: $0.title, points: $1, isHidden: assignment.isHidden($0, of: exercise),
          section: $0.section)
      }
      return Task(
        id: exercise.id, title: exercise.title, lesson: exercise.lessonPage, checks: checks,
        maxPoints: points.reduce(0, +).hundredths)
    }
    maxPoints = exercises.map(\.maxPoints).reduce(0, +).hundredths
  }
}

extension Gradebook.Student {
  mutating func updateTotal() {
    let points = exercises.compactMap(\.points)
    total = points.count == exercises.count ? points.reduce(0, +).hundredths : nil
  }

  /// Whether something was refused, left out or chosen, or the grader failed.
  package var needsAttention: Bool { total == nil || notes.contains { $0 != Self.late } }

  static let late: String = "Late."

  /// The notes, with the reason for each exercise that has no points to show.
  package var summary: String {
    let kinds: [(Gradebook.Mark.Status, String)] = [
      (.notGraded, "NOT GRADED, through a fault of the grader"), (.missing, "Missing"),
      (.notStarted, "Not started"), (.compileError, "Doesn't compile"),
    ]
    let lists = kinds.compactMap { status, words in
      let ids = exercises.filter { $0.status == status }.map(\.id)
      return ids.isEmpty ? nil : "\(words): \(ids.joined(separator: " "))."
    }
    return (lists + notes).joined(separator: " ")
  }
}

extension Gradebook.Mark {
  init(_ verdict: Verdict, for task: Gradebook.Task) {
    let earned = zip(task.checks, verdict.checks).filter { $1.status == .passed }.map(\.0.points)
    let status: Status =
      switch verdict.status {
      case .passed: .passed
      case .failed: .failed
      case .notStarted: .notStarted
      case .compileError: .compileError
      }
    self.init(
      id: task.id, status: status, points: earned.reduce(0, +).hundredths,
      message: verdict.message, checks: verdict.message == nil ? verdict.checks : [])
  }
}
