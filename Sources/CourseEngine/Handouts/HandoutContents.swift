import Basics
import Foundation
import Toolchain

/// What a handout held when it was made. An update goes by it to know what the student has changed,
/// and whether the new handout has arrived whole.
struct HandoutContents: Codable {
  let made: Date
  /// By path.
  var fingerprints: [String: String]
  /// The same for the stubs. A handout may have no such list.
  var stubs: [String: String]?

  static func file(in root: URL) -> VersionedFile<HandoutContents> {
    VersionedFile(root / ".handout.json", version: 1)
  }

  init(of paths: [String], stubs stubPaths: [String], in root: URL) throws {
    func list(_ paths: [String]) throws -> [String: String] {
      try paths.reduce(into: [:]) { $0[$1] = Fingerprint.of(try (root / $1).read()) }
    }
    made = Date()
    fingerprints = try list(paths)
    stubs = try list(stubPaths)
  }

  /// The first file that is not as it was handed out. An update doesn't take the front page.
  func firstDamagedPath(in root: URL) -> String? {
    let all = fingerprints.merging(stubs ?? [:]) { own, _ in own }
    return all.keys.sorted().first { path in
      guard path != "README.md" else { return false }
      guard !path.contains("../"), let data = try? (root / path).read() else { return true }
      // Git on Windows, and some unpackers, change the line ends.
      return Fingerprint.of(data) != all[path]
        && Fingerprint.of(data.filter { $0 != UInt8(ascii: "\r") }) != all[path]
    }
  }
}
