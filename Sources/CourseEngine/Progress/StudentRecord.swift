import Basics
import Foundation
import Toolchain

/// What `course` remembers about a student, in `.course/progress.json`.
///
/// The answer files are the truth. An entry counts only while its answer is unchanged, so a record
/// that is lost or damaged costs a new check, the count of hints, the levels won and the skips.
struct StudentRecord: Codable, Sendable {
  struct Entry: Codable, Sendable {
    /// The fingerprint of the answer and checks that were judged.
    var judged: String
    var status: Verdict.Status
    var points: Int
    var notExploredBecause: String?
  }

  private var exercises: [String: Entry] = [:]
  /// How many hints were shown, by exercise and then by check.
  var hints: [String: [String: Int]] = [:]
  /// The names of the levels that have been won. A record may have no such list.
  var levels: [String]?
  /// The exercises that the student has chosen to leave for later. The same holds for this list.
  var skipped: [String]?

  /// The record's file.
  struct Store {
    let folder: StudentFolder
    /// Told when a damaged record has been set aside.
    let warn: (String) -> Void

    private var file: VersionedFile<StudentRecord> { VersionedFile(folder.progress, version: 1) }

    func read() throws -> StudentRecord {
      let record = try file.read(if: \.isValid) { copy in
        warn(
          "Your saved progress was damaged, so it is rebuilt from your files. The old one is \(copy.path)."
        )
      }
      return record ?? StudentRecord()
    }

    func update<Result>(_ change: (inout StudentRecord) -> Result) throws -> Result {
      try folder.withLock {
        var record = try read()
        let result = change(&record)
        try file.write(record)
        return result
      }
    }
  }

  private var isValid: Bool { hints.values.flatMap(\.values).allSatisfy((0...1000).contains) }

  /// The entry for this very answer, if there is one.
  func entry(on answer: [SourceFile], for exercise: Exercise) -> Entry? {
    exercises[exercise.id].flatMap { $0.judged == Self.fingerprint(answer, exercise) ? $0 : nil }
  }

  mutating func note(_ verdict: Verdict, on answer: [SourceFile], for exercise: Exercise) {
    let judged = Self.fingerprint(answer, exercise)
    let entry = Entry(
      judged: judged, status: verdict.status, points: verdict.points,
      notExploredBecause: verdict.notExploredBecause)
    exercises[exercise.id] = verdict.isInDoubt ? nil : entry
  }

  private static func fingerprint(_ answer: [SourceFile], _ exercise: Exercise) -> String {
    (answer + exercise.checkFiles).fingerprint
  }
}
