import CourseEngine
import Foundation

/// The folder of results. It keeps each verdict as it comes, so that a run can be taken up again.
final class OutputFolder: Sendable {
  private struct Versioned<Content: Codable>: Codable {
    var version: Int = 1
    let content: Content
  }

  let root: URL
  /// Emptied before and after each run.
  let scratch: URL
  private let lock: Int32
  private var state: URL { root / Self.stateName }
  private static let stateName: String = ".grading"

  static func isOne(_ folder: URL) -> Bool { (folder / stateName / "lock").exists }

  init(_ root: URL) throws {
    (self.root, scratch) = (root, root / Self.stateName / "scratch")
    try (root / Self.stateName).makeFolder()
    lock = open((root / Self.stateName / "lock").path, O_CREAT | O_RDWR | O_CLOEXEC, 0o644)
    guard lock >= 0 else { throw CourseError("Can't write in \(root.path).") }
    guard flock(lock, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK else {
      close(lock)
      throw CourseError("Another run is grading into \(root.path).")
    }
    try? FileManager.default.removeItem(at: scratch)
    try scratch.makeFolder()
  }

  deinit {
    try? FileManager.default.removeItem(at: scratch)
    // A child that is just being started may hold a copy of the descriptor.
    flock(lock, LOCK_UN)
    close(lock)
  }

  func savedVerdict(_ fingerprint: String) -> Verdict? {
    load("verdicts/\(fingerprint).json")
  }

  func save(_ verdict: Verdict, as fingerprint: String) throws {
    try (state / "verdicts/\(fingerprint).json").write(Versioned(content: verdict).json())
  }

  /// Writes these files, and removes those of an earlier run that are not among them. A file that
  /// somebody else wrote or edited is first moved to a new folder, which is returned.
  func publish(_ files: [(path: String, data: () throws -> Data)]) throws -> URL? {
    let earlier: [String: String] = load("written.json") ?? [:]
    var (written, number) = ([String: String](), 1)
    while (root / "backups/\(number)").exists { number += 1 }
    let backups = root / "backups/\(number)"
    func clear(_ path: String) throws {
      guard (root / path).exists else { return }
      if let old = try? Fingerprint.of(Data(contentsOf: root / path)),
        old == earlier[path] || old == written[path]
      {
        return try FileManager.default.removeItem(at: root / path)
      }
      try (backups / path).deletingLastPathComponent().makeFolder()
      try FileManager.default.moveItem(at: root / path, to: backups / path)
    }
    for file in files {
      let data = try file.data()
      written[file.path] = Fingerprint.of(data)
      try clear(file.path)
      // By way of the scratch folder, so that an interruption leaves no half-written file here.
      try (scratch / "draft").write(data)
      try (root / file.path).deletingLastPathComponent().makeFolder()
      try FileManager.default.moveItem(at: scratch / "draft", to: root / file.path)
    }
    for path in earlier.keys where written[path] == nil && !path.contains("../") { try clear(path) }
    try (state / "written.json").write(Versioned(content: written).json())
    return backups.exists ? backups : nil
  }

  /// Whatever is damaged, or of another version, is worked out again.
  private func load<Content: Codable>(_ path: String) -> Content? {
    let saved = try? JSONDecoder().decode(
      Versioned<Content>.self, from: Data(contentsOf: state / path))
    return saved?.version == 1 ? saved?.content : nil
  }
}
