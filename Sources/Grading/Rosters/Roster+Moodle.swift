import Basics
import Foundation

extension Roster {
  /// Reads the grading worksheet that an instructor has downloaded.
  ///
  /// Its headings are translated, so columns are known by their content: the maximum is the same
  /// number in every row, with the grade to its left and a yes or no to its right.
  init(moodleWorksheet file: URL) throws {
    self.init(table: try Table(file), platform: .moodle)
    let rows = table.values
    let lowercased = rows.map { row in row.map { cell in cell.lowercased() } }
    headings = lowercased.first { $0.contains("maximum grade") } ?? []
    let columns = 0..<(rows.map(\.count).max() ?? 0)
    let firstFilledColumn = columns.first { column in rows.contains { !$0.cell(column).isEmpty } }
    let idColumn = headings.firstIndex(of: "identifier") ?? firstFilledColumn ?? 0
    let participants = rows.enumerated().compactMap { row, cells -> (row: Int, id: String)? in
      let id = cells.cell(idColumn).capture(#"^\D+(\d+)\D*$"#)
      guard let id, cells.filledCount > 2 else { return nil }
      return (row, id)
    }
    let studentRows = participants.map { participant in rows[participant.row] }
    guard !studentRows.isEmpty else {
      throw CourseError(
        "\(file.path) has no row that begins like \"Participant 123456\". In Moodle's grading "
          + "table, choose \"Download grading worksheet\". Any other roster needs a heading such as id or name."
      )
    }

    func looksLikeMaximum(_ column: Int) -> Bool {
      studentRows.allSatisfy { cells in
        let grade = cells.cell(column - 1)
        guard grade.isEmpty || Table.number(grade) != nil else { return false }
        return Table.number(cells.cell(column)) != nil
          && cells.cell(column + 1).first?.isLetter == true
      }
    }
    let named = headings.firstIndex(of: "maximum grade")
    let candidates = named.map { [$0] } ?? columns.dropFirst(idColumn + 2).filter(looksLikeMaximum)
    let wrongColumns = CourseError(
      "\(file.path) needs a column of grades and, after it, one with the same maximum grade in "
        + "every row. Is the assignment graded in points, and the file as Moodle wrote it?")
    guard let maximumColumn = candidates.first, candidates.count == 1 else { throw wrongColumns }
    let maxima = try participants.map { row, _ in
      let cell = rows[row].cell(maximumColumn)
      if let number = Table.number(cell) { return number }
      throw CourseError(
        "\(file.path), row \(row + 1): \"\(cell)\" is not a maximum such as 100.00.")
    }
    let gradeColumn = headings.firstIndex(of: "grade") ?? maximumColumn - 1
    let sharedColumns = 0..<(studentRows.map(\.count).min() ?? 0)
    guard Set(maxima).count == 1, maxima[0] > 0, sharedColumns.contains(gradeColumn) else {
      throw wrongColumns
    }
    maximum = maxima[0]
    self.gradeColumn = gradeColumn

    // With blind marking there is no name, and the download has the word for "participant".
    let isTranslated = headings.isEmpty
    let nameColumn =
      isTranslated
      ? (gradeColumn > idColumn + 2 ? idColumn + 1 : nil) : headings.firstIndex(of: "full name")
    let groupColumns =
      isTranslated
      ? Array((idColumn + 2)..<gradeColumn) : headings.indices.filter { headings[$0] == "group" }
    let timeColumn =
      isTranslated ? maximumColumn + 2 : headings.firstIndex(of: "last modified (submission)")
    let statusColumn = headings.firstIndex(of: "status")
    members = participants.map { row, id in
      let cells = rows[row]
      let email = cells.prefix(gradeColumn).filter { $0.matches(#"^\S+@\S+$"#) }
      let timing = Timing(
        time: timeColumn.map(cells.cell).flatMap(LocalTime.init),
        daysLate: Self.daysLate(statusColumn.map(cells.cell) ?? ""))
      return Member(
        row: row, name: nameColumn.map(cells.cell) ?? "", ids: [id] + email,
        identifier: cells.cell(idColumn),
        groups: groupColumns.map(cells.cell).filter { !$0.isEmpty }, timing: timing)
    }
  }

  /// From a status such as "Submitted for grading - 2 days 3 hours late".
  private static func daysLate(_ status: String) -> Int {
    guard status.matches(#"(?i)\blate\b"#) else { return 0 }
    let days = status.capture(#"(\d{1,4}) days?"#).flatMap { Int($0) } ?? 0
    return max(1, days + (status.matches(#"\d (hour|min|sec)"#) ? 1 : 0))
  }
}
