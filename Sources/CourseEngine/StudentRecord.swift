import Foundation

/// What `course` remembers about a student, in `.course/progress.json`.
///
/// The answer files are the truth. An entry counts only while its answer is unchanged, so a record
/// that is lost or damaged costs a new check and the count of hints, and nothing else.
package struct StudentRecord: Codable, Sendable {
  package struct Entry: Codable, Sendable {
    /// The fingerprint of the answer and checks that were judged.
    var judged: String
    package var status: Verdict.Status
    package var points: Int
  }

  private static let currentVersion: Int = 1

  private var version: Int = currentVersion
  private var exercises: [String: Entry] = [:]
  /// How many hints were shown, by exercise and then by check.
  package var hints: [String: [String: Int]] = [:]

  /// - Parameter warn: Told when a damaged record has been set aside.
  package static func load(from course: Course, warn: (String) -> Void) throws -> StudentRecord {
    let file = course.studentFolder / "progress.json"
    guard file.exists else { return StudentRecord() }
    let data = (try? Data(contentsOf: file)) ?? Data()
    if let version = try? JSONDecoder().decode(Header.self, from: data).version,
      version > currentVersion
    {
      throw CourseError(
        "\(file.path) has version \(version), from a newer course. Update, or move the file away.")
    }
    if let record = try? JSONDecoder().decode(StudentRecord.self, from: data),
      record.hints.values.allSatisfy({ $0.values.allSatisfy((0...1000).contains) })
    {
      return record
    }
    let copy = course.studentFolder / "progress-damaged-\(Fingerprint.of(data).prefix(8)).json"
    rename(file.path, copy.path)
    warn(
      "Your saved progress was damaged, so it is rebuilt from your files. The old one is \(copy.path)."
    )
    return StudentRecord()
  }

  package func save(in course: Course) throws {
    try (course.studentFolder / "progress.json").write(json())
  }

  /// The entry for this very answer, if there is one.
  package func entry(on answer: [SourceFile], for exercise: Exercise) -> Entry? {
    exercises[exercise.id].flatMap { $0.judged == Self.fingerprint(answer, exercise) ? $0 : nil }
  }

  @discardableResult
  package mutating func note(_ verdict: Verdict, on answer: [SourceFile], for exercise: Exercise)
    -> Entry
  {
    let entry = Entry(
      judged: Self.fingerprint(answer, exercise), status: verdict.status, points: verdict.points)
    exercises[exercise.id] = entry
    return entry
  }

  private static func fingerprint(_ answer: [SourceFile], _ exercise: Exercise) -> String {
    (answer + exercise.checkFiles).fingerprint
  }

  private struct Header: Decodable {
    let version: Int
  }
}

extension Course {
  /// Puts the stubs back, after moving the student's Swift files to a new folder, which it returns.
  package func reset(_ exercise: Exercise) throws -> URL {
    let backups = studentFolder / "backups"
    var number = 1
    while (backups / "\(exercise.module)-\(number)").exists { number += 1 }
    let backup = backups / "\(exercise.module)-\(number)"
    let files = (root / exercise.path).children.filter { $0.pathExtension == "swift" }
    try backup.makeFolder()
    // Byte for byte, and all of them before anything is removed.
    for file in files { try (backup / file.lastPathComponent).write(Data(contentsOf: file)) }
    try exercise.stubs.write(to: exercise.path, in: root)
    for file in files where !exercise.stubs.contains(where: { $0.name == file.lastPathComponent }) {
      try FileManager.default.removeItem(at: file)
    }
    return backup
  }
}
