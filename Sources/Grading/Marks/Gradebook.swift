import Basics
import CourseEngine
import Schedules

/// The marks of a class. `grades.json` is made from it. It doesn't say when it was made, so the same
/// submissions give the same files.
package struct Gradebook: Codable, Sendable {
  package struct GradedExercise: Codable, Sendable {
    package let id: String
    let title: String
    let lesson: String
    let checks: [GradedCheck]
    let maxPoints: Double

    func points(for results: [CheckVerdict]) -> Double {
      zip(checks, results).filter { $1.status == .passed }.map(\.0.points).sum.hundredths
    }

    /// What a student is told about a check that failed.
    func advice(on check: GradedCheck, _ result: CheckVerdict) -> String {
      let reading = "Read \(lesson), \"\(check.section)\"."
      guard !check.isHidden else { return reading }
      return ([result.message.trimmed] + result.printed + [reading]).joined(separator: "\n")
    }
  }

  struct GradedCheck: Codable, Sendable {
    let name: String
    let points: Double
    let isHidden: Bool
    /// The heading to read in the lesson.
    let section: String

    var label: String { isHidden ? "\(name) (hidden check)" : name }
  }

  /// Something about a student on which the grader acts.
  enum Fact: Codable, Hashable, Sendable {
    case late, absent, markedByHand
    case inGroup(name: String)

    var note: String? {
      switch self {
      case .late: "Late."
      case .absent: "Handed in nothing."
      case .inGroup(let name): "Handed in by the group \(name)."
      case .markedByHand: nil
      }
    }
  }

  package struct Student: Codable, Sendable {
    package var name: String
    package var id: String
    package let layout: Layout
    /// What the instructor should look at, in sentences that no code reads.
    package var notes: [String]
    /// Nil if there are none.
    var facts: [Fact]?
    /// Where each answer file was found.
    var files: [String: String] = [:]
    /// In the order of the gradebook's exercises.
    package var exercises: [Mark] = []
    /// Nil unless every exercise has a mark, or the instructor has set it.
    package var total: Double?
    /// What a late rule or the instructor has changed or said.
    var adjustments: [String]?
    /// What was uploaded and not used, and what it seems to be.
    var unused: [String]?
    var rosterID: String?
    var email: String?
    /// The name under which the platform takes back a file of feedback.
    var returnPath: String?
    /// The other totals that the folder has had for this student.
    var pastTotals: [Double]?
  }

  var version = 1
  package let exercises: [GradedExercise]
  package let maxPoints: Double
  package var students: [Student] = []
  package var unattributed: [UnattributedFile] = []

  init(for assignment: Assignment) {
    exercises = assignment.exercises.map { exercise in
      let points = assignment.weights.points(in: exercise)
      let checks = zip(exercise.checks, points).map { check, points in
        let isHidden = assignment.hiddenFiles[exercise.id]?[name: check.file] != nil
        return GradedCheck(
          name: check.title, points: points, isHidden: isHidden, section: check.section)
      }
      return GradedExercise(
        id: exercise.id, title: exercise.title, lesson: exercise.lessonPage, checks: checks,
        maxPoints: points.sum.hundredths)
    }
    maxPoints = exercises.map(\.maxPoints).sum.hundredths
  }
}

extension Gradebook.Student {
  package var label: String { name == id ? name : "\(name) (\(id))" }
  package var isAbsent: Bool { has(.absent) }
  /// The group that handed in for this student.
  var group: String? {
    for case .inGroup(let name) in facts ?? [] { return name }
    return nil
  }

  func has(_ fact: Gradebook.Fact) -> Bool { facts?.contains(fact) == true }

  mutating func add(_ fact: Gradebook.Fact) {
    if !has(fact) { facts = (facts ?? []) + [fact] }
  }

  subscript(exercise: String) -> Gradebook.Mark? { exercises.first { $0.id == exercise } }

  mutating func addUp() {
    let points = exercises.compactMap(\.points)
    total = points.count == exercises.count ? points.sum.hundredths : nil
  }

  /// A record of an earlier run, with a mark for each of `graded`, ready to be judged again.
  func record(for graded: [Gradebook.GradedExercise]) -> Self {
    var record = self
    record.exercises = graded.map { exercise in
      var mark = self[exercise.id] ?? Gradebook.Mark(missing: exercise.id)
      mark.reopen(for: exercise)
      return mark
    }
    record.addUp()
    return record
  }

  /// Gathers what each exercise knows of its files, and gives an absent student marks.
  mutating func complete(for graded: [Gradebook.GradedExercise]) {
    if exercises.isEmpty { self = record(for: graded) }
    for index in exercises.indices {
      files.merge(exercises[index].files.take() ?? [:]) { _, new in new }
      notes += (exercises[index].notes.take() ?? []).filter { !notes.contains($0) }
    }
  }

  /// - Parameter column: The exercise's index, or nil for the total.
  mutating func setPoints(_ points: Double?, at column: Int?, because reason: String) {
    let points = points?.hundredths
    adjustments =
      (adjustments ?? []) + [
        "\(column.map { "Exercise \(exercises[$0].id)" } ?? "Total"): \(reason)"
      ]
    guard let column else {
      total = points
      return
    }
    let before = exercises[column].points
    exercises[column].earned = exercises[column].earned ?? before
    exercises[column].points = points
    // A combined total may hold adjustments of its own.
    guard let total, let before, let points else { return addUp() }
    self.total = (total + points - before).hundredths
  }

  /// Whether something was refused, left out or chosen, or the grader failed.
  package var needsAttention: Bool {
    let isInDoubt = exercises.contains { $0.notExploredBecause != nil || $0.readBecause != nil }
    return total == nil || !notes.isEmpty || group != nil || isInDoubt
  }

  /// The notes, after the facts as sentences.
  var factsAndNotes: [String] { (facts ?? []).compactMap(\.note) + notes }

  /// The notes, and one for each answer whose races were not checked.
  var allNotes: [String] {
    let gaps = exercises.compactMap { mark in
      mark.notExploredBecause.map {
        "\(mark.isHeldBack ? "NOT JUDGED" : "RACES NOT CHECKED") in \(mark.id): it was not explored, because \($0)."
      }
    }
    return factsAndNotes + gaps + (adjustments ?? [])
  }

  /// With what only the instructor is told.
  var privateNotes: [String] {
    allNotes
      + exercises.compactMap { mark in
        mark.readBecause.map { "READ THE ANSWER to \(mark.id): it \($0)." }
      }
  }

  /// The notes, with the reason for each exercise that has no points to show.
  package var summary: String {
    let reasons: KeyValuePairs<Gradebook.Mark.Status, String> = [
      .notGraded: "NOT GRADED, through a fault of the grader", .missing: "Missing",
      .notStarted: "Not started", .compileError: "Doesn't compile",
    ]
    let lists = reasons.compactMap { status, reason in
      let ids = exercises.filter { mark in mark.status == status && !mark.isHeldBack }.map(\.id)
      return ids.isEmpty ? nil : "\(reason): \(ids.joined(separator: " "))."
    }
    return ((isAbsent ? [] : lists) + privateNotes).paragraph
  }
}

extension [String] {
  /// An instructor's comment may lack its full stop, and would then run into the next note.
  var paragraph: String {
    reduce("") { text, note in
      guard let last = text.last else { return note }
      return text + (".!?".contains(last) ? " " : ". ") + note
    }
  }
}
