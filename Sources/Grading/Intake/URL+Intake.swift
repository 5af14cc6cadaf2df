import Basics
import Foundation
import Toolchain

extension URL {
  /// What this folder holds. `FileManager` would spoil a name that isn't UTF-8.
  func namesAsBytes() throws -> [Data] {
    guard let folder = opendir(path) else {
      throw CourseError("Can't read \(path): \(String(cString: strerror(errno)))")
    }
    defer { closedir(folder) }
    let offset = MemoryLayout<dirent>.offset(of: \.d_name) ?? 0
    var names: [Data] = []
    while let entry = readdir(folder) {
      let name = (UnsafeRawPointer(entry) + offset).assumingMemoryBound(to: CChar.self)
      names.append(Data(bytes: name, count: strlen(name)))
    }
    return names
  }

  /// Unpacks this tar archive into a new folder. `tar` itself writes nothing outside that folder.
  func untarred(isTrusted: Bool, in scratch: URL) throws -> URL {
    let folder = scratch / UUID().uuidString
    try folder.makeFolder()
    // The limit on one file stops what is written faster than the folder is measured.
    let script = """
      ulimit -c 0; ulimit -f "$2"
      tar -xf "$1" --no-same-owner --no-same-permissions --exclude .git --exclude .build &&
        chmod -R u+rwX .
      """
    let blocks = isTrusted ? "unlimited" : "\(IntakeLimits.archiveBytes / 512)"
    var command = Command(
      ["/bin/sh", "-c", script, "sh", path, blocks], in: folder, limits: .compiler)
    command.isConfined = !isTrusted
    command.environment["PATH"] = Command.searchPath
    let completion = try command.run()
    guard !completion.succeeded else { return folder }
    folder.removeWhateverItHolds()
    try scratch.requireFreeSpace()
    if completion.output.matches("not found|Cannot exec") || completion.wasStopped {
      throw CourseError("tar could not do its work: \(completion.output.trimmed.suffix(300))")
    }
    let limit = command.limits.folderMegabytes
    throw Refusal("it is damaged, or holds more than \(limit) MB, or has paths that are not safe")
  }
}
