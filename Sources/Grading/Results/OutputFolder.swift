import Basics
import CourseEngine
import Foundation
import Toolchain

/// A file of results. Its content is made only when it is written.
typealias ResultFile = (path: String, data: () throws -> Data)

/// The folder of results. It keeps the answers, the options and each verdict as it comes, so that a
/// run can be resumed and a later one adds to it.
struct OutputFolder: Sendable {
  private struct Stored<Content: Codable>: Codable {
    let content: Content
  }

  let root: URL
  private var state: URL { root / ".grading" }
  private var lockFile: URL { state / "lock" }
  /// It exists only during a run.
  var scratch: URL { state / "scratch" }

  static func isOutputFolder(_ folder: URL) -> Bool { Self(root: folder).lockFile.exists }

  /// Calls `body` while no other run can grade into `root`.
  static func open<Result>(_ root: URL, _ body: (OutputFolder) throws -> Result) throws -> Result {
    let busy = CourseError("Another run is grading into \(root.path).")
    let output = OutputFolder(root: root)
    return try output.lockFile.withFileLock(orThrow: busy) {
      // A run that was killed may have left it behind.
      output.scratch.remove()
      let removeScratch = Shutdown.add(output.scratch.remove)
      defer { removeScratch() }
      try output.scratch.makeFolder()
      return try body(output)
    }
  }

  var ledgerFile: URL { state / "ledger.json" }
  var hasLedger: Bool { ledgerFile.exists }
  /// The fingerprint of each file that the last run wrote, by its path.
  var written: [String: String] { load("written.json") ?? [:] }

  /// Unlike a verdict, this can't be worked out again, so damage is an error.
  func ledger() throws -> Ledger {
    guard hasLedger else { return try ResultsWithoutLedger.ledger(of: self) ?? Ledger() }
    guard var ledger: Ledger = load("ledger.json") else {
      throw CourseError(
        "\(ledgerFile.path) is damaged, or from a newer course. If you remove it, the marks are read from grades.json."
      )
    }
    try LedgerVersion1.upgrade(&ledger, in: self)
    return ledger
  }

  /// Also keeps a copy of each file that the options name, in case that is moved.
  func save(_ ledger: Ledger) throws {
    for path in ledger.settings.paths where URL(fileURLWithPath: path).exists {
      let original = URL(fileURLWithPath: path).resolved
      let files = original.filesBelow()
      let draft = scratch / UUID().uuidString
      if files.isEmpty { try draft.write(Data(contentsOf: original)) }
      for file in files where file.hasSuffix(".swift") {
        try (draft / file).write(Data(contentsOf: original / file))
      }
      copy(of: path).remove()
      try draft.move(to: copy(of: path))
    }
    try store(ledger, at: "ledger.json")
  }

  /// The file that an option names, or else its copy.
  func file(_ path: String) -> URL {
    let original = URL(fileURLWithPath: path)
    return original.exists ? original : copy(of: path)
  }

  func copy(of path: String) -> URL {
    state / "options" / Fingerprint.of([path]) / URL(fileURLWithPath: path).lastPathComponent
  }

  /// Returns the name that it is saved under.
  func save(_ answer: [SourceFile]) throws -> String {
    let texts = Dictionary(uniqueKeysWithValues: answer.map { ($0.name, $0.text) })
    try store(texts, at: "answers/\(answer.fingerprint).json")
    return answer.fingerprint
  }

  func savedAnswer(_ name: String) -> [SourceFile]? {
    let texts: [String: String]? = load("answers/\(name).json")
    return texts?.sorted(by: <).map(SourceFile.init)
  }

  /// Whether a file of results differs from what the last run wrote.
  func wasEdited(_ path: String) -> Bool {
    guard let written = written[path],
      let data = try? Data(contentsOf: root / path)
    else { return false }
    return Fingerprint.of(data) != written
  }

  func savedVerdict(_ fingerprint: String) -> Verdict? {
    load("verdicts/\(fingerprint).json")
  }

  func save(_ verdict: Verdict, as fingerprint: String) throws {
    try store(verdict, at: "verdicts/\(fingerprint).json")
  }

  /// Writes these files, and removes those of an earlier run that are not among them. A file that
  /// somebody else wrote or edited is first moved to a new folder, which is returned.
  func publish(_ files: [ResultFile]) throws -> URL? {
    let earlier = self.written
    var written: [String: String] = [:]
    var number = 1
    while (root / "backups/\(number)").exists { number += 1 }
    let backups = root / "backups/\(number)"
    func clear(_ path: String) throws {
      guard (root / path).exists else { return }
      let found = try? Fingerprint.of(Data(contentsOf: root / path))
      let isOurs = found != nil && (found == earlier[path] || found == written[path])
      try (root / path).move(to: isOurs ? scratch / UUID().uuidString : backups / path)
    }
    for file in files {
      let data = try file.data()
      written[file.path] = Fingerprint.of(data)
      try clear(file.path)
      // By way of the scratch folder, so that an interruption leaves no half-written file here.
      try (scratch / "draft").write(data)
      try (scratch / "draft").move(to: root / file.path)
    }
    for path in earlier.keys where written[path] == nil && !path.contains("../") { try clear(path) }
    try store(written, at: "written.json")
    return backups.exists ? backups : nil
  }

  /// Nil for what is damaged, or of another version.
  private func load<Content: Codable>(_ path: String) -> Content? {
    try? VersionedFile<Stored<Content>>(state / path, version: 1).read()?.content
  }

  private func store(_ content: some Codable, at path: String) throws {
    try VersionedFile(state / path, version: 1).write(Stored(content: content))
  }
}
