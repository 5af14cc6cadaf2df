import Basics
import CourseEngine
import Foundation

/// One run: found, judged, adjusted, written.
struct GradingRun {
  let grader: Grader
  let output: OutputFolder
  var ledger: Ledger
  /// The marks as the checks gave them.
  var book: Gradebook?
  var roster: Roster?
  var lateRules: [String: LateRule] = [:]
  /// The exercises that this run's downloads are for.
  var current: [String] = []
  var remarks: [String] = []
  var judged: Int = 0

  init(_ grader: Grader, into output: OutputFolder) throws {
    self.grader = grader
    self.output = output
    ledger = try output.ledger()
  }

  mutating func grade(_ downloads: [URL]) throws {
    guard ledger.published == nil || !ledger.settings.rules.isEmpty else {
      throw CourseError(
        "\(output.root.path) combines other folders of results. Name those again, or grade into a new folder."
      )
    }
    let list = grader.options.exercises ?? ledger.settings.options.exercises
    let chosen = try Assignment(course: grader.course, exercises: list)
    current = chosen.exercises.map(\.id)
    try adoptOptions()
    let assignment =
      try ledger.settings.assignment(in: grader.course, finding: output.file) ?? chosen
    remarks += chosen.remarks + assignment.remarks
    lateRules = try ledger.settings.rules.mapValues(LateRule.init)
    var book = Gradebook(for: assignment)
    if !output.hasLedger {
      try ResultsWithoutLedger.requireSameChecks(
        in: book, as: ledger, exercises: current, options: grader.options, folder: output.root)
    }

    book.unattributed = downloads.isEmpty ? ledger.published?.unattributed ?? [] : []
    for download in downloads { book.unattributed += try takeIn(download, for: chosen) }
    book.students = ledger.records.map { $0.record(for: book.exercises) }
    for index in book.students.indices {
      try roster?.addTimes(to: &book.students[index], for: current)
    }
    // A slip in the roster or the adjustments is said now, not after all the judging.
    _ = try finished(book)

    let secrets = downloads + [output.root] + ledger.settings.paths.map(output.file)
    let examiner =
      try grader.examiner
      ?? Examiner(
        for: assignment, isolation: grader.isolation, hiding: secrets,
        capacity: Capacity(jobs: grader.jobs), progress: grader.progress)
    remarks += examiner.remarks
    try fillInMarks(of: &book, for: assignment, by: examiner)
    ledger.records = book.students
    self.book = book

    let earlier = book.exercises.map(\.id).filter { !current.contains($0) }
    if !earlier.isEmpty {
      remarks.append("The totals include \(earlier.joined(separator: ", ")) from earlier runs.")
    }
    let untimed = book.students.count {
      !$0.layout.isPlatform || $0.layout == .moodle && roster?.platform != .moodle
    }
    if untimed > 0, current.contains(where: { lateRules[$0]?.isSet == true }) {
      remarks.append(
        "Submissions that count as on time, because nothing says when they came: \(untimed). Moodle's times are in its worksheet."
      )
    }
  }

  mutating func combine(_ weeks: [OutputFolder]) throws {
    guard ledger.records.isEmpty, grader.options.exercises == nil, grader.options.rules == .init()
    else {
      throw CourseError(
        "Weeks are combined into a folder of their own, with their exercises, points and late rules as they are."
      )
    }
    try adoptOptions()
    let books = try weeks.map { week in
      guard let book = try week.ledger().published else {
        throw CourseError("\(week.root.path) has no marks yet.")
      }
      guard !week.wasEdited("grades.csv") else {
        throw CourseError(
          "\(week.root.path)/grades.csv has been edited. To take that in, first run: course grade --out \(week.root.path)"
        )
      }
      return book
    }
    book = try Gradebook(combining: books)
  }

  mutating func publish(withAnswersFrom folders: [OutputFolder]) throws -> Grader.Outcome {
    guard let raw = book else { throw CourseError("There is nothing to write.") }
    if let published = ledger.published { remarks += try output.keepHandEdits(to: published) }
    var (book, adjusting) = try finished(raw)
    let changes = ledger.published.map { book.compare(with: $0) } ?? []
    remarks += adjusting

    let title = ledger.settings.title
    func sources(_ mark: Gradebook.Mark) -> [SourceFile] {
      folders.lazy.compactMap { folder in mark.answer.flatMap(folder.savedAnswer) }.first ?? []
    }
    var files = book.files(title: title, course: grader.course, sources: sources)
    if let filled = roster?.filled(
      from: book, title: title, feedback: { book.feedback(for: $0, title: title) })
    {
      remarks += filled.remarks
      if let file = filled.file { files = files.filter { $0.path != file.path } + [file] }
    }
    if let zip = try book.feedbackZip(title: title, scratch: output.scratch) {
      files.append(("feedback.zip", { zip }))
    }
    if !book.sameAnswers.isEmpty {
      remarks.append(
        "Some answers are the same but for spacing and comments. The report lists them.")
    }

    ledger.published = book
    try output.save(ledger)
    if let backups = try output.publish(files) {
      remarks.append("The grader moved the files that you had changed to \(backups.path).")
    }
    return Grader.Outcome(gradebook: book, judged: judged, remarks: remarks, changes: changes)
  }

  private mutating func adoptOptions() throws {
    let earlier = ledger.settings.paths
    ledger.settings.update(with: grader.options, exercises: current)
    let options = ledger.settings.options
    for path in ledger.settings.paths where !URL(fileURLWithPath: path).exists {
      guard earlier.contains(path) else { throw CourseError("There is no \(path).") }
      remarks.append("\(path) is gone, so its copy from an earlier run was used.")
    }
    roster = try options.roster.map { try Roster(output.file($0), title: options.title) }
  }

  /// The marks that count: by the roster's students, and after late rules and adjustments.
  private func finished(_ raw: Gradebook) throws -> (Gradebook, remarks: [String]) {
    var book = raw
    let options = ledger.settings.options
    for index in book.students.indices where roster != nil { book.students[index].rosterID = nil }
    if let roster {
      book.students = try roster.placing(
        book.students, current: current)
    }
    for index in book.students.indices { book.students[index].complete(for: book.exercises) }
    book.students.sort { ($0.name.lowercased(), $0.id) < ($1.name.lowercased(), $1.id) }
    let adjustments = try Adjustments(
      given: options.adjustments.map(output.file), own: output.adjustmentsFile,
      course: grader.course)
    let remarks = try adjustments.apply(to: &book, lateRules: lateRules)
    return (book, remarks)
  }
}
