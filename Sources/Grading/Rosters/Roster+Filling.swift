import Basics
import Foundation

extension Roster {
  private typealias Grade = (member: Member, student: Gradebook.Student, cell: String)

  /// The file that the platform takes back, with marks scaled to its maximum.
  /// - Parameter feedback: What a student is told, for a platform that takes it as a column.
  func filled(from book: Gradebook, title: String, feedback: (Gradebook.Student) -> String) -> (
    file: ResultFile?, remarks: [String]
  ) {
    let name = platform == .moodle ? "the Moodle worksheet" : "the roster"
    let unplaced = book.students.filter { $0.rosterID == nil }
    var remarks = unplaced.map { "\($0.label) has no row in \(name)." }
    let handedIn = Set(book.students.filter { !$0.isAbsent }.compactMap(\.rosterID))
    let absent = members.filter { !handedIn.contains($0.id) }.map(\.label)
    if !absent.isEmpty {
      remarks.append(
        "Rows of \(name) without a submission, left alone: \(absent.count). They are: \(absent.joined(separator: "; "))."
      )
    }
    guard platform.isPlatform, book.maxPoints > 0 else { return (nil, remarks) }
    let path = "\(platform.rawValue).csv"
    if let maximum, maximum != book.maxPoints {
      remarks.append("\(path) scales \(book.maxPoints.plain) points to \(maximum.plain).")
    }
    let grades = grades(from: book, remarks: &remarks)
    let data =
      platform == .moodle
      ? worksheet(with: grades)
      : Data(Table.text(of: rows(with: grades, book, title, feedback)).utf8)
    return ((path, { data }), remarks)
  }

  /// Leaves out whoever has no mark, since an empty cell would erase the platform's own.
  private func grades(from book: Gradebook, remarks: inout [String]) -> [Grade] {
    let values = table.values
    let scale = (maximum ?? book.maxPoints) / book.maxPoints
    let byID = Dictionary(grouping: members, by: \.id)
    return book.students.compactMap { student in
      guard let member = student.rosterID.flatMap({ byID[$0]?.first }), let total = student.total,
        !student.isAbsent || total > 0 || student.has(.markedByHand)
      else { return nil }
      let there = gradeColumn.map(values[member.row].cell) ?? ""
      let ours = ([total] + (student.pastTotals ?? [])).map { $0 * scale }
      let isOurs =
        Table.number(there).map { grade in ours.contains { abs($0 - grade) < 0.011 } } ?? false
      guard ["", "-", "Needs Grading"].contains(there) || isOurs else {
        remarks.append(
          "\(student.label) already has \(there) in \(table.file.lastPathComponent), which was left as it is. "
            + "The mark here is \(ours[0].plain). To use that, empty the cell.")
        return nil
      }
      return (member, student, String(format: "%.2f", ours[0]))
    }
  }

  /// Nothing but its grades is changed.
  private func worksheet(with grades: [Grade]) -> Data {
    var table = table
    let values = table.values
    for (member, _, cell) in grades {
      guard let gradeColumn else { continue }
      let usesComma = values[member.row].cell(gradeColumn + 1).contains(",")
      table.set(
        row: member.row, column: gradeColumn,
        to: usesComma ? cell.replacingOccurrences(of: ".", with: ",") : cell)
    }
    return table.data
  }

  /// Only this assignment's column, so that an old export can't undo other marks.
  private func rows(
    with grades: [Grade], _ book: Gradebook, _ title: String,
    _ feedback: (Gradebook.Student) -> String
  ) -> [[String]] {
    let values = table.values
    let heading = gradeColumn.map { headings[$0] }
    let keys: [Layout: [String]] = [
      .canvas: ["Student", "ID", "Section"], .brightspace: ["OrgDefinedId", "Username"],
      .blackboard: ["Username"],
    ]
    let wanted = (keys[platform] ?? []).map { key in
      (key, headings.firstIndex { $0.plainWords.joined() == key.lowercased() })
    }
    let columns = wanted.filter { $0.1 != nil || platform == .canvas }
    var top = [columns.map(\.0)]
    var rows = grades.map { grade in
      columns.map { $0.1.map(values[grade.member.row].cell) ?? "" } + [
        Double(grade.cell)?.plain ?? ""
      ]
    }
    switch platform {
    case .canvas:
      top[0].append(heading ?? title)
      top.append(["Points Possible", "", "", (maximum ?? book.maxPoints).plain])
    case .brightspace:
      top[0] += [heading ?? "\(title) Points Grade", "End-of-Line Indicator"]
      rows = rows.map { $0 + ["#"] }
    default:
      top[0] += [
        heading ?? title, "Grading Notes", "Notes Format", "Feedback to Learner", "Feedback Format",
      ]
      rows = zip(rows, grades).map { row, grade in
        let page: Markup = "<pre>\(feedback(grade.student))</pre>"
        return row + ["", "", page.text, "HTML"]
      }
    }
    return top + rows
  }
}
