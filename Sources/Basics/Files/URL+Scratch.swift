import Foundation

/// A scratch folder is locked while it is in use. The system unlocks it when its process is killed,
/// so whoever next makes one beside it knows that it is left over.
extension URL {
  private static let scratchPrefix: String = "course-scratch-"

  /// Calls `body` with a new folder inside this one, and removes it afterwards.
  package func withScratchFolder<Result>(
    removingWith remove: @escaping @Sendable (URL) -> Void = { $0.remove() },
    _ body: (URL) throws -> Result
  ) throws -> Result {
    for other in children where other.lastPathComponent.hasPrefix(Self.scratchPrefix) {
      other.ifLeftOver(remove)
    }
    while true {
      let folder = self / "\(Self.scratchPrefix)\(UUID().uuidString)"
      let forget = Shutdown.add(folder.remove)
      defer { forget() }
      try folder.makeFolder()
      let descriptor = open(folder.path, O_RDONLY | O_CLOEXEC)
      defer { close(descriptor) }
      // Some network disks have no locks. There, nothing is ever taken to be left over.
      while flock(descriptor, LOCK_EX) != 0, errno == EINTR {}
      // Until it was locked, it looked left over.
      guard folder.exists else { continue }
      defer { remove(folder) }
      return try body(folder)
    }
  }

  private func ifLeftOver(_ remove: (URL) -> Void) {
    let descriptor = open(path, O_RDONLY | O_CLOEXEC | O_DIRECTORY | O_NOFOLLOW)
    guard descriptor >= 0 else { return }
    defer { close(descriptor) }
    var status = stat()
    guard fstat(descriptor, &status) == 0, status.st_uid == geteuid() else { return }
    if flock(descriptor, LOCK_EX | LOCK_NB) == 0 { remove(self) }
  }

  /// Creates this file or folder whole, or not at all. `fill` writes a draft, which is then moved.
  package func create(_ fill: (URL) throws -> Void) throws {
    let isEmptyFolder = (try? FileManager.default.contentsOfDirectory(atPath: path))?.isEmpty
    guard kind == nil || isEmptyFolder == true else {
      throw CourseError("\(path) is already there, and nothing is overwritten. Name a new one.")
    }
    try parent.withScratchFolder { scratch in
      let draft = scratch / lastPathComponent
      try fill(draft)
      guard rename(draft.path, path) == 0 else {
        throw CourseError("Can't make \(path): \(String(cString: strerror(errno)))")
      }
    }
  }
}
