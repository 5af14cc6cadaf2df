import Basics
import Foundation

/// The class as its platform lists it: an export of the gradebook, or a plain list of students.
struct Roster {
  struct Member {
    let row: Int
    let name: String
    /// The one that the platform goes by comes first.
    let ids: [String]
    /// Moodle's "Participant 123456".
    var identifier: String = ""
    /// The cells that may name its group.
    var groups: [String] = []
    var timing: Timing?

    var id: String { ids.first ?? name }
    var email: String? { ids.first { $0.contains("@") }?.lowercased() }
    var label: String { name.isEmpty || name == id ? id : "\(name) (\(id))" }
  }

  let table: Table
  /// `clones` for a plain list.
  var platform: Layout
  var members: [Member] = []
  /// Nil if the assignment has no column yet.
  var gradeColumn: Int?
  var maximum: Double?
  var headings: [String] = []

  /// The students of a gradebook. A group becomes its members, and absent students are added.
  /// - Parameter current: The exercises that this roster's times are about.
  func placing(_ records: [Gradebook.Student], current: [String]) throws
    -> [Gradebook.Student]
  {
    var students: [Gradebook.Student] = []
    var owners: [Int: String] = [:]
    for record in records {
      let (found, isGroup) = try members(for: record, current: current)
      if found.isEmpty { students.append(record) }
      for member in found {
        if let other = owners.updateValue(record.label, forKey: member.row) {
          throw CourseError(
            "Can't tell the students apart: \(other) and \(record.label) both fit \(member.label) in "
              + "\(table.file.path). \(Self.wayOut)")
        }
        var student = record
        student.rosterID = member.id
        student.email = member.email
        if !member.name.isEmpty { student.name = member.name }
        if isGroup || platform == .moodle && record.layout == .moodle { student.id = member.id }
        if isGroup { student.add(.inGroup(name: record.name)) }
        students.append(student)
      }
    }
    guard !owners.isEmpty else {
      throw CourseError(
        "Nobody in the download is in \(table.file.path): not \(records[0].label), for example. Is it "
          + "the export for this class and this assignment, and is the layout right?")
    }
    for member in members where owners[member.row] == nil {
      var student = Gradebook.Student(
        name: member.name.isEmpty ? member.id : member.name, id: member.id, layout: platform,
        notes: [], facts: [.absent])
      student.rosterID = member.id
      student.email = member.email
      students.append(student)
    }
    return students
  }

  /// Moodle's download has no times, but its worksheet has.
  func addTimes(to record: inout Gradebook.Student, for exercises: [String]) throws {
    guard let timing = try members(for: record, current: exercises).found.first?.timing else {
      return
    }
    for (index, mark) in record.exercises.enumerated()
    where exercises.contains(mark.id) && mark.timing != nil {
      record.exercises[index].timing = timing
    }
  }

  private static let wayOut = "Add a column \"Download id\" to it, with the ids from the download."

  private func members(for record: Gradebook.Student, current: [String]) throws -> (
    found: [Member], isGroup: Bool
  ) {
    var tests: [(Member) -> Bool] = [{ $0.email != nil && $0.email == record.email }]
    let byName: (Member) -> Bool = { $0.name.isSameName(as: record.name) }
    let byAnyID: (Member) -> Bool = {
      $0.ids.contains { $0.lowercased() == record.id.lowercased() }
    }
    if platform == .moodle, record.layout == .moodle {
      // A group's number may be that of a participant who has nothing to do with it.
      let group = members.filter { $0.groups.contains { $0.plainWords == record.name.plainWords } }
      if !group.isEmpty { return (group, true) }
      let words = Set(record.name.plainWords)
      tests.append { member in
        // With blind marking, the download shows only the word for "participant".
        let cells = member.name + " " + member.identifier.filter { !$0.isNumber }
        return member.id == record.id
          && (!words.isDisjoint(with: cells.plainWords) || member.name.isSameName(as: record.name))
      }
      if current.allSatisfy({ record[$0]?.timing == nil }) { tests.append(byName) }
    } else if record.layout == platform, platform == .canvas || platform == .blackboard {
      tests.append { $0.id.lowercased() == record.id.lowercased() }
    } else {
      // GitHub Classroom puts the assignment's name in front of the user name.
      let bySuffix: (Member) -> Bool = { member in
        record.layout == .clones
          && member.ids.contains { record.id.lowercased().hasSuffix("-" + $0.lowercased()) }
      }
      // The numbers in these downloads are in no export, but may equal another number there.
      let hasOwnNumbers = record.layout == .brightspace || record.layout == .moodle
      let byDownloadID: (Member) -> Bool = { $0.ids.contains(Self.downloadPrefix + record.id) }
      tests += hasOwnNumbers ? [byDownloadID, byName] : [byDownloadID, byAnyID, byName, bySuffix]
    }
    for test in tests {
      let found = members.filter(test)
      guard found.count < 2 else {
        throw CourseError(
          "Can't tell the students apart: \(record.label) could be "
            + "\(found.map(\.label).joined(separator: " or ")) in \(table.file.path). \(Self.wayOut)"
        )
      }
      if !found.isEmpty { return (found, false) }
    }
    return ([], false)
  }

  /// Sets an id from the column "Download id" apart from the platform's own.
  static let downloadPrefix = "download "
}
