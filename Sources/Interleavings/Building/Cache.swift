import Foundation

/// Folders named after what went into them.
struct Cache {
  let root: URL

  /// Returns the folder for `inputs`. One process fills it, while any others wait.
  func folder(for inputs: [String], fill: (URL) throws -> Void) throws -> URL {
    let folder = root.appendingPathComponent(Self.digest(of: inputs))
    let done = folder.appendingPathComponent("done")
    if FileManager.default.fileExists(atPath: done.path) { return folder }
    try FileManager.default.createDirectory(at: folder, withIntermediateDirectories: true)
    let lock = open(folder.path, O_RDONLY | O_CLOEXEC)
    guard lock >= 0 else { throw ExplorerError("Can't open \(folder.path).") }
    defer { close(lock) }
    while flock(lock, LOCK_EX) != 0, errno == EINTR {}
    if FileManager.default.fileExists(atPath: done.path) { return folder }
    try fill(folder)
    try Data().write(to: done)
    return folder
  }

  /// Removes the folders that were filled more than an hour ago.
  func removeOld() {
    for name in (try? FileManager.default.contentsOfDirectory(atPath: root.path)) ?? [] {
      let path = root.appendingPathComponent(name).path
      let date = try? FileManager.default.attributesOfItem(atPath: "\(path)/done")[
        .modificationDate]
      guard let age = (date as? Date)?.timeIntervalSinceNow, age < -3600 else { continue }
      try? FileManager.default.removeItem(atPath: path)
    }
  }

  /// FNV-1a. It tells edits apart, and is no defence against collisions made on purpose.
  private static func digest(of inputs: [String]) -> String {
    var hash: UInt64 = 0xcbf2_9ce4_8422_2325
    var text = inputs.joined(separator: "\0")
    text.withUTF8 { bytes in
      // Not `for`, which is slow in a debug build.
      var index = 0
      while index < bytes.count {
        hash = (hash ^ UInt64(bytes[index])) &* 0x100_0000_01b3
        index += 1
      }
    }
    return String(hash, radix: 16)
  }
}
