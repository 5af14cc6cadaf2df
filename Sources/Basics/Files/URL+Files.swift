import Foundation

extension URL {
  package enum Kind { case file, folder, link, other }

  package static func / (folder: URL, name: String) -> URL {
    folder.appendingPathComponent(name, isDirectory: false)
  }

  package var exists: Bool { access(path, F_OK) == 0 }
  package var parent: URL { deletingLastPathComponent() }

  /// What a folder holds, by name, without hidden files.
  package var children: [URL] {
    let names = (try? FileManager.default.contentsOfDirectory(atPath: path)) ?? []
    return names.filter { !$0.hasPrefix(".") }.sorted().map { self / $0 }
  }

  /// What is at this path, without following a link. Nil if there is nothing.
  package var kind: Kind? {
    var status = stat()
    guard lstat(path, &status) == 0 else { return nil }
    switch status.st_mode & S_IFMT {
    case S_IFREG: return .file
    case S_IFDIR: return .folder
    case S_IFLNK: return .link
    default: return .other
    }
  }

  /// The paths of the files below this folder, in order. Hidden files and folders are left out, and
  /// a link to a folder is never followed.
  /// - Parameter skipped: Further names to leave out.
  package func filesBelow(skipping skipped: Set<String> = [], withLinks: Bool = false) -> [String] {
    children.flatMap { child -> [String] in
      let name = child.lastPathComponent
      guard !skipped.contains(name) else { return [] }
      switch child.kind {
      case .file: return [name]
      case .link where withLinks && child.resolved.kind == .file: return [name]
      case .folder:
        return child.filesBelow(skipping: skipped, withLinks: withLinks).map { "\(name)/\($0)" }
      default: return []
      }
    }
  }

  /// Unlike `resolvingSymlinksInPath`, this keeps macOS's `/private`, which its sandbox goes by.
  package var resolved: URL {
    guard let real = realpath(path, nil) else { return self }
    defer { free(real) }
    return URL(fileURLWithPath: String(cString: real), isDirectory: false)
  }

  /// How many bytes the file has, and when it was written, in seconds. Zeros if it is missing.
  package var sizeAndDate: (size: Int, written: TimeInterval) {
    let attributes = try? FileManager.default.attributesOfItem(atPath: path)
    let size = attributes?[.size] as? NSNumber
    let date = attributes?[.modificationDate] as? Date
    return (size?.intValue ?? 0, date?.timeIntervalSince1970 ?? 0)
  }

  /// Which file this leads to, how large it is, and when it was written.
  package var stamp: String {
    let (size, written) = resolved.sizeAndDate
    return "\(resolved.path) \(size) \(written)"
  }

  /// Whether this is `folder`, or lies below it. Links are not followed.
  package func isInside(_ folder: URL) -> Bool {
    pathComponents.starts(with: folder.pathComponents)
  }

  package func read() throws -> Data {
    guard resolved.kind != .folder else { throw CourseError("\(path) is a folder, not a file.") }
    do {
      return try FileHandle(forReadingFrom: self).readToEnd() ?? Data()
    } catch {
      throw CourseError("Can't read \(path): \(error.reason)")
    }
  }

  package func makeFolder() throws {
    try changing("Can't make the folder") {
      try FileManager.default.createDirectory(at: self, withIntermediateDirectories: true)
    }
  }

  /// Writes all of `data` or nothing, making the folder if need be.
  package func write(_ data: Data) throws {
    try parent.makeFolder()
    try changing("Can't write") { try data.write(to: self, options: .atomic) }
  }

  package func write(_ text: String) throws {
    try write(Data(text.utf8))
  }

  /// Removes the file or folder, if it is there.
  package func remove() {
    try? FileManager.default.removeItem(at: self)
  }

  /// Calls `body` while no other thread or process holds a lock on this file.
  /// - Parameter busy: What to throw in place of waiting for the lock.
  package func withFileLock<Result>(
    orThrow busy: CourseError? = nil, _ body: () throws -> Result
  ) throws -> Result {
    try parent.makeFolder()
    let descriptor = open(path, O_CREAT | O_RDWR | O_CLOEXEC, 0o644)
    guard descriptor >= 0 else { throw CourseError("Can't write in \(parent.path).") }
    defer {
      // A child that is just being started may hold a copy of the descriptor.
      flock(descriptor, LOCK_UN)
      close(descriptor)
    }
    while flock(descriptor, busy == nil ? LOCK_EX : LOCK_EX | LOCK_NB) != 0 {
      if let busy, errno == EWOULDBLOCK { throw busy }
      // Some network disks have no locks.
      guard errno == EINTR else { break }
    }
    return try body()
  }

  /// A full disk makes a compiler or `unzip` fail as if its input were at fault.
  package func requireFreeSpace() throws {
    let attributes = try? FileManager.default.attributesOfFileSystem(forPath: path)
    guard let free = attributes?[.systemFreeSize] as? NSNumber, free.int64Value < 20 << 20 else {
      return
    }
    throw CourseError("The disk is full. Make some room on it, and try again.", isTemporary: true)
  }

  /// After an interruption, this must not bring back a folder that has been cleaned up.
  private func changing(_ failure: String, _ change: () throws -> Void) throws {
    do {
      try Shutdown.postponed(change)
    } catch {
      try parent.requireFreeSpace()
      throw CourseError("\(failure) \(path): \(error.reason)")
    }
  }
}
