import Basics
import Foundation

/// A results folder that has only its `grades.json`, and doesn't know its options.
enum ResultsWithoutLedger {
  /// Nil if the grader has written no marks into the folder.
  static func ledger(of folder: OutputFolder) throws -> Ledger? {
    let file = folder.root / "grades.json"
    guard file.exists, folder.written["grades.json"] != nil else { return nil }
    guard var book = try VersionedFile<Gradebook>(file, version: 1).read() else {
      throw CourseError("\(file.path) is damaged. Grade into a new folder.")
    }
    FactsAsNotes.upgrade(&book)
    var ledger = Ledger()
    ledger.published = book
    ledger.settings.update(with: GradingOptions(), exercises: book.exercises.map(\.id))
    ledger.records = book.students.map(record)
    return ledger
  }

  /// Its weights and hidden checks must not be lost in silence.
  static func requireSameChecks(
    in book: Gradebook, as ledger: Ledger, exercises ids: [String], options: GradingOptions,
    folder: URL
  ) throws {
    guard options.rules.weights == nil, options.rules.hidden == nil else { return }
    for old in ledger.published?.exercises ?? [] where ids.contains(old.id) {
      guard book.exercises.first(where: { $0.id == old.id })?.maxPoints != old.maxPoints else {
        continue
      }
      throw CourseError(
        "In \(folder.path), exercise \(old.id) was worth \(old.maxPoints.plain) points. Give its "
          + "--weights and --hidden once more, or --weights none. The folder then keeps them.")
    }
  }

  /// What the checks gave a student, before late rules and adjustments.
  private static func record(of student: Gradebook.Student) -> Gradebook.Student {
    var record = student
    record.facts?.removeAll { $0 == .late || $0 == .markedByHand }
    record.adjustments = nil
    for (index, mark) in student.exercises.enumerated() {
      record.exercises[index].points = mark.earned ?? mark.points
      record.exercises[index].timing = mark.timing ?? Timing(daysLate: student.has(.late) ? 1 : 0)
    }
    return record
  }
}
