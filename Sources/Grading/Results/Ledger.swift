import Basics
import Foundation

/// All that a folder of results knows from its earlier runs.
struct Ledger: Codable, Sendable {
  var settings = Settings()
  /// What was handed in, and what the checks gave it: before the roster, late rules and adjustments.
  var records: [Gradebook.Student] = []
  /// What was last written for people to read.
  var published: Gradebook?

  /// Adds the students of one download. Nobody, and no answer, goes because the download lacks it.
  mutating func takeIn(_ newcomers: [Gradebook.Student]) throws {
    let places = try records.places(of: newcomers)
    for (var newcomer, place) in zip(newcomers, places) {
      guard let place else {
        records.append(newcomer)
        continue
      }
      let earlier = records[place]
      var isNewer = false
      newcomer.exercises = newcomer.exercises.map { mark in
        guard var old = earlier[mark.id], old.hasAnswer else {
          isNewer = true
          return mark
        }
        let order = mark.timing?.order ?? ""
        let isStale =
          newcomer.layout == earlier.layout && !order.isEmpty && order < old.timing?.order ?? ""
        guard isStale || !mark.hasAnswer else {
          isNewer = true
          return mark
        }
        let note = "Kept the answer to \(mark.id) from an earlier download."
        if !isStale, old.notes?.contains(note) != true { old.notes = (old.notes ?? []) + [note] }
        return old
      }
      let others = earlier.exercises.filter { newcomer[$0.id] == nil }
      // A platform knows a student better than the name of a folder does.
      let keepsIdentity = earlier.layout.isPlatform && !newcomer.layout.isPlatform
      var record = keepsIdentity || !isNewer ? earlier : newcomer
      record.exercises = newcomer.exercises + others
      record.unused = isNewer ? newcomer.unused : earlier.unused
      records[place] = record
    }
  }
}

extension [Gradebook.Student] {
  /// For each of `newcomers`, the index of the same student among these.
  func places(of newcomers: [Gradebook.Student]) throws -> [Int?] {
    let byID = Dictionary(grouping: indices) { self[$0].id }
    let known = newcomers.map { new in
      byID[new.id]?.first {
        self[$0].layout == new.layout && (new.layout != .moodle || self[$0].name == new.name)
      }
    }
    let free = Set(indices).subtracting(known.compactMap { $0 }).sorted()
    var taken: Set<Int> = []
    return try zip(newcomers, known).map { new, place in
      guard place == nil else { return place }
      let alike = free.filter { self[$0].mayBe(new) }
      guard alike.count < 2, alike.allSatisfy({ taken.insert($0).inserted }) else {
        let labels = alike.map { self[$0].label }.joined(separator: " or ")
        throw CourseError(
          "Can't tell whether \(new.label) is \(labels) of an earlier run. Name a folder after the "
            + "student's id. For Moodle, whose ids change, grade each week into a folder of its own, "
            + "with its worksheet.")
      }
      return alike.first
    }
  }
}

extension Gradebook.Student {
  /// Whether `new` seems to be this student, under another id.
  fileprivate func mayBe(_ new: Self) -> Bool {
    if let email, let other = new.email { return email == other }
    if layout == .moodle, new.layout == .moodle {
      // Moodle numbers its participants afresh for each assignment.
      return name == new.name && new.exercises.allSatisfy { self[$0.id]?.timing == nil }
    }
    if let rosterID, let other = new.rosterID { return rosterID == other }
    guard layout != new.layout, !layout.isPlatform || !new.layout.isPlatform else { return false }
    return id == new.id || name.isSameName(as: new.name)
  }
}
