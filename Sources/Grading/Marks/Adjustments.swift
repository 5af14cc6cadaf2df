import Basics
import CourseEngine
import Foundation

/// An instructor's overrides, extra credit, extensions and comments.
struct Adjustments: Sendable {
  enum Extension: Equatable, Sendable {
    case until(LocalTime)
    case unlimited
  }

  private struct Row: Sendable {
    let place: String
    let student: String
    /// Nil for the total.
    let exercise: String?
    var mark: Double?
    var change: Double?
    var due: Extension?
    let comment: String
    /// Whether it is from the folder's own file, in which each row applies to the rows above it.
    let isOwn: Bool
  }

  static let headings = ["student", "exercise", "points", "comment", "due"]
  private var rows: [Row] = []

  init(given: URL?, own: URL, course: Course) throws {
    for file in [given, own.exists && own.resolved != given?.resolved ? own : nil].compactMap({ $0 }
    ) {
      try Table(file).forEachRow(needing: ["student", "points"]) { typed in
        rows += try Self.rows(from: typed, isOwn: file == own, course: course)
      }
    }
  }

  private static func rows(from typed: Table.TypedRow, isOwn: Bool, course: Course) throws -> [Row]
  {
    let list = typed["exercise"]
    let isTotal = ["", "total"].contains(list.lowercased())
    // A spreadsheet keeps a plus sign only after an apostrophe.
    let points = typed["points"].replacing(pattern: #"^['=]|\s(?=\d)"#, with: "").replacing(
      pattern: "^[−–]", with: "-")
    let isChange = points.hasPrefix("+") || points.hasPrefix("-")
    let number = Table.number(String(points.dropFirst(isChange ? 1 : 0)))
    guard number != nil || points.isEmpty else {
      throw CourseError(
        "\"\(points)\" is neither a mark, such as 8, nor a change, such as +2 or -1.5.")
    }
    let due = typed["due"]
    let name = list.replacing(pattern: #"(?i)exercise\s+"#, with: "")
    let exercises: [String?] = try isTotal ? [nil] : course.ids(in: name)
    guard exercises.count == 1 || number == nil else {
      throw CourseError("Points are for one exercise. For the total, leave the exercise empty.")
    }
    return try exercises.map { exercise in
      var row = Row(
        place: typed.place, student: typed["student"].replacing(pattern: "^'", with: ""),
        exercise: exercise, comment: typed["comment"], isOwn: isOwn)
      if isChange {
        row.change = number.map { points.hasPrefix("-") ? -$0 : $0 }
      } else {
        row.mark = number
      }
      if !due.isEmpty {
        row.due = try due.lowercased() == "any" ? .unlimited : .until(LocalTime(typed: due))
      }
      return row
    }
  }

  /// Applies the late rules and then the rows. Returns what the instructor should know.
  func apply(to book: inout Gradebook, lateRules: [String: LateRule]) throws -> [String] {
    // One file may serve every week.
    let relevant = rows.filter { row in row.exercise.map(book.exercises.map(\.id).contains) ?? true
    }
    let byStudent = try Dictionary(grouping: relevant) { try Self.student(of: $0, in: book) }
    var remarks: [String] = []
    for index in book.students.indices {
      let own = byStudent[index] ?? []
      book.students[index].apply(lateRules) { id in
        own.last { $0.due != nil && ($0.exercise ?? id) == id }?.due
      }
      for exercise in book.exercises.map(\.id) + [nil] {
        let maximum = book.exercises.first { $0.id == exercise }?.maxPoints ?? book.maxPoints
        let rows = own.filter { $0.exercise == exercise }
        remarks += try Self.apply(rows, to: &book.students[index], maximum: maximum)
      }
    }
    return remarks
  }

  /// - Parameter rows: All for the same exercise, or all for the total.
  private static func apply(_ rows: [Row], to student: inout Gradebook.Student, maximum: Double)
    throws -> [String]
  {
    let marks = rows.filter { $0.mark != nil && !$0.isOwn }
    if let other = marks.first(where: { $0.mark != marks[0].mark }) {
      throw CourseError(
        "\(other.place): An earlier row gives \(student.label) another mark for the same thing.")
    }
    var remarks: [String] = []
    if let given = rows.first(where: { !$0.isOwn && ($0.mark ?? $0.change) != nil }),
      let own = rows.last(where: { $0.isOwn && $0.mark != nil })
    {
      remarks.append("\(student.label): \(own.place) takes the place of \(given.place).")
    }
    for row in marks + rows.filter({ $0.mark == nil || $0.isOwn }) {
      let column = student.exercises.firstIndex { $0.id == row.exercise }
      let before = column.map { student.exercises[$0].points } ?? student.total
      var words: [String] = []
      if let mark = row.mark { words.append("Set to \(mark.plain).") }
      if let change = row.change {
        words.append("\(change < 0 ? "Minus" : "Plus") \(abs(change).plain).")
      }
      if case .until(let time) = row.due { words.append("Extension until \(time).") }
      if row.due == .unlimited { words.append("Extension.") }
      let reason = (words + [row.comment]).joined(separator: " ").trimmed
      guard !reason.isEmpty else { continue }
      student.setPoints(
        row.mark ?? before.map { max(0, $0 + (row.change ?? 0)) }, at: column, because: reason)
      if row.mark != nil { student.add(.markedByHand) }
      if row.mark ?? 0 > maximum {
        remarks.append("\(row.place): The mark is above the maximum of \(maximum.plain).")
      }
    }
    return remarks
  }

  private static func student(of row: Row, in book: Gradebook) throws -> Int {
    let typed = row.student
    let tests: [(Gradebook.Student) -> Bool] = [
      { $0.id == typed || $0.label == typed },
      { [$0.id, $0.rosterID, $0.email].contains { $0?.lowercased() == typed.lowercased() } },
      { $0.name.isSameName(as: typed) },
    ]
    for test in tests where !typed.isEmpty {
      let found = book.students.indices.filter { test(book.students[$0]) }
      guard found.count < 2 else {
        let labels = found.map { book.students[$0].label }.joined(separator: " or ")
        throw CourseError("\(row.place): \"\(typed)\" could be \(labels). Write the id.")
      }
      if let index = found.first { return index }
    }
    let guess =
      typed.isEmpty
      ? nil : suggestion(for: typed, among: book.students.map { $0.name.lowercased() })
    let advice = guess ?? "For somebody who handed in nothing, give --roster."
    throw CourseError("\(row.place): There is no student \"\(typed)\". \(advice)")
  }
}
