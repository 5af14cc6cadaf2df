import Basics
import Foundation

/// What one submission may hold. Solutions/Grading.md states these to instructors.
enum IntakeLimits {
  static let answerBytes = 256 << 10
  /// Of an archive inside the download.
  static let archiveBytes = 200 << 20
  /// Of one zip file, with whatever is hidden.
  static let entries = 500_000
  static let pathBytes = 1024
  /// Of all the paths in a zip inside the download, without the hidden ones.
  static let listingBytes = 4 << 20
  static let archives = 30
  static let archiveDepth = 2
  static let folderDepth = 24
  static let files = 5000
  /// How many files are read, in the search for answers.
  static let readFiles = 200
}

/// Why the grader won't read a part of a download. It concerns that part only.
struct Refusal: Error {
  let reason: String

  init(_ reason: String) {
    self.reason = reason
  }
}

/// A file or folder of a download, on the disk or inside a zip.
struct DownloadItem: Sendable {
  /// A member of an archive, and its path below some folder.
  typealias Descendant = (rest: Substring.UTF8View, member: Archive.Member)

  enum Content: Sendable {
    case file(URL, size: Int)
    case folder(URL)
    case packedFile(Archive, Archive.Member)
    case packedFolder(Archive, [Descendant])
    case unsafe(String)
  }

  let name: String
  /// From the top of the download, for people to read.
  let path: String
  let content: Content

  private static let archiveEnding = #"(?i)\.(zip|tar|t[gx]z|tbz2?|tar\.(gz|bz2|xz))$"#

  var isFolder: Bool {
    switch content {
    case .folder, .packedFolder: true
    default: false
    }
  }

  var unsafeReason: String? {
    if case .unsafe(let reason) = content { reason } else { nil }
  }

  var isArchive: Bool { !isFolder && unsafeReason == nil && name.matches(Self.archiveEnding) }
  var isContainer: Bool { isFolder || isArchive }
  var nameWithoutEnding: String {
    isArchive ? name.replacing(pattern: Self.archiveEnding, with: "") : name
  }

  /// The minute in which a file was last changed.
  var modified: Int? {
    switch content {
    case .file(let file, _):
      let attributes = try? FileManager.default.attributesOfItem(atPath: file.path)
      return (attributes?[.modificationDate] as? Date).map { Int($0.timeIntervalSince1970) / 60 }
    case .packedFile(_, let member): return member.modified?.minutes
    default: return nil
    }
  }

  /// The file on the disk, after unpacking it into `scratch` if need be.
  func file(atMost limit: Int, scratch: URL) throws -> URL {
    switch content {
    case .file(let file, let size) where size <= limit: file
    case .packedFile(let archive, let member) where member.size <= limit:
      try archive.extract(member, in: scratch)
    default: throw Refusal(unsafeReason ?? "it is larger than \(limit >> 10) KB")
    }
  }

  /// What a folder or an archive holds, by name.
  /// - Parameter isTrusted: True for the instructor's own download, which may have any size.
  func children(isTrusted: Bool = false, withHidden: Bool = false, scratch: URL) throws -> [Self] {
    try allChildren(isTrusted: isTrusted, scratch: scratch).filter {
      withHidden || !Self.isHidden($0.name)
    }
  }

  private func allChildren(isTrusted: Bool, scratch: URL) throws -> [Self] {
    switch content {
    case .folder(let folder):
      return try children(of: folder, scratch: scratch)
    case .packedFolder(let archive, let members):
      return children(members, of: archive)
    default:
      let file = try file(atMost: isTrusted ? .max : IntakeLimits.archiveBytes, scratch: scratch)
      if name.matches(Self.archiveEnding), !name.lowercased().hasSuffix(".zip") {
        return try children(of: file.untarred(isTrusted: isTrusted, in: scratch), scratch: scratch)
      }
      let archive = Archive(file: file)
      let members = try archive.members(listingBytes: isTrusted ? .max : IntakeLimits.listingBytes)
      {
        let parts = $0.components(separatedBy: "/")
        let isUseless = parts.contains(where: Self.isHidden) && !$0.hasSuffix(".swift")
        return !parts.contains("..") && (isUseless || parts.contains(where: Self.isClutter))
      }
      return children(members.map { ($0.path[...].utf8, $0) }, of: archive)
    }
  }

  /// Never follows a link, nor opens a pipe or a device.
  static func content(of file: URL) throws -> Content {
    try content(at: Array(file.path.utf8CString), as: file)
  }

  private static func content(at path: [CChar], as file: URL) throws -> Content {
    var status = stat()
    guard lstat(path, &status) == 0 else {
      if errno == ENAMETOOLONG { return .unsafe("its path is too long") }
      throw CourseError("Can't read \(file.path): \(String(cString: strerror(errno)))")
    }
    return switch status.st_mode & S_IFMT {
    case S_IFDIR: .folder(file)
    case S_IFREG: .file(file, size: Int(status.st_size))
    case S_IFLNK: .unsafe("it is a link")
    default: .unsafe("it is not an ordinary file")
    }
  }

  private func children(of folder: URL, scratch: URL) throws -> [Self] {
    let items = try folder.namesAsBytes().compactMap { bytes -> Self? in
      let name = String(fileName: bytes, else: .isoLatin1)
      if Self.isClutter(name) { return nil }
      let path =
        Array(folder.path.utf8CString.dropLast())
        + ([0x2F] + bytes + [0]).map(CChar.init(truncatingIfNeeded:))
      var file = folder / name
      if !file.path.utf8CString.elementsEqual(path) {
        // A URL can't hold a name that isn't UTF-8, so it gets a link of ours to that name.
        file = scratch / UUID().uuidString
        _ = symlink(path, file.path)
      }
      return OutputFolder.isOutputFolder(file)
        ? nil : child(name, try Self.content(at: path, as: file))
    }
    return items.sorted { $0.name < $1.name }
  }

  private func children(_ descendants: [Descendant], of archive: Archive) -> [DownloadItem] {
    var folders: [String: [Descendant]] = [:]
    var items: [DownloadItem] = []
    var escapes: Set<String> = []
    for (rest, member) in descendants where !rest.isEmpty {
      let first = rest.prefix { $0 != UInt8(ascii: "/") }
      let name = String(Substring(first))
      if name == ".." || name.isEmpty {
        guard escapes.insert(name).inserted else { continue }
        let content = Content.unsafe("its path leads out of the archive")
        items.append(DownloadItem(name: name, path: member.path, content: content))
      } else if first.endIndex < rest.endIndex {
        folders[name, default: []].append((rest[first.endIndex...].dropFirst(), member))
      } else {
        items.append(
          child(name, member.unsafeReason.map(Content.unsafe) ?? .packedFile(archive, member)))
      }
    }
    let folderItems = folders.map { name, below in child(name, .packedFolder(archive, below)) }
    return (folderItems + items).sorted { $0.name < $1.name }
  }

  func child(_ name: String, _ content: Content) -> DownloadItem {
    DownloadItem(name: name, path: path.isEmpty ? name : "\(path)/\(name)", content: content)
  }

  /// What tools leave behind, and no student ever writes into.
  private static func isClutter(_ name: String) -> Bool {
    ["__MACOSX", ".git", ".build", ".", ".."].contains(name) || name.hasPrefix("._")
  }

  private static func isHidden(_ name: String) -> Bool {
    name.hasPrefix(".") && name != ".." && !name.contains("_assignsubmission_")
  }
}
