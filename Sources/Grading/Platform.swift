import CourseEngine
import Foundation

#if canImport(Darwin)
  /// Everything in grading that differs between macOS and Linux. This half has never been run.
  enum Platform {
    static let sandboxProgram: String = "sandbox-exec"
    static let sandboxAdvice: String = "It is part of macOS, and can't run inside another sandbox."
    static let sandboxAdoptsOrphans: Bool = false
    static var memory: Int { Int(ProcessInfo.processInfo.physicalMemory) }

    /// There is no private /tmp here.
    static func scratch(for command: Command) -> String { command.folder.path }

    /// The arguments of `sandbox-exec`. Paths go in as parameters, so that none needs escaping.
    static func sandboxArguments(for command: Command, in view: Sandbox.View) -> [String] {
      var parameters: [String] = []
      func paths(_ folders: [URL]) -> String {
        folders.map { folder in
          let name = "P\(parameters.count / 2)"
          parameters += ["-D", "\(name)=\(folder.realPath)"]
          return "(subpath (param \"\(name)\"))"
        }.joined(separator: " ")
      }
      let system = ["/usr", "/bin", "/System/Library", "/Library/Developer", "/private/var/select"]
      // Xcode keeps its SDK and XCTest beside its toolchain.
      let xcode = view.toolchain.path.components(separatedBy: ".app/")
      let tools =
        [view.toolchain] + (xcode.count > 1 ? [URL(fileURLWithPath: xcode[0] + ".app")] : [])
      // Only the compiler's front end, which runs none of an answer's code, may add to the cache.
      let isFrontEnd = command.arguments[0].hasSuffix("/swift-frontend")
      let writes = [command.folder] + (isFrontEnd ? [view.moduleCache] : [])
      // Of two rules that match, the later one wins.
      let profile = """
        (version 1)
        (deny default)
        (import "system.sb")
        (allow process-fork process-exec sysctl-read file-read-metadata)
        (allow signal process-info* (target same-sandbox))
        (allow file-read* \(paths(system.map { URL(fileURLWithPath: $0) })))
        (deny file-read-data \(paths(view.secrets)))
        (allow file-read* file-read-data file-map-executable \(paths(tools + command.reads + writes)))
        (allow file-write* \(paths(writes)))
        (allow network-bind network-inbound (local ip "localhost:*"))
        (allow network-outbound (remote ip "localhost:*"))
        """
      return ["-p", profile] + parameters
    }
  }
#else
  /// Everything in grading that differs between macOS and Linux.
  enum Platform {
    static let sandboxProgram: String = "bwrap"
    static let sandboxAdvice: String = """
      It takes bubblewrap 0.8 or later (Debian, Ubuntu: sudo apt-get install bubblewrap), and a \
      system that lets it make user namespaces, which many containers don't.
      """
    static let sandboxAdoptsOrphans: Bool = true

    /// The machine's memory, or the container's if that is less.
    static var memory: Int {
      let limits = ["memory.max", "memory/memory.limit_in_bytes"].compactMap { name in
        (try? FileHandle(forReadingAtPath: "/sys/fs/cgroup/\(name)")?.read(upToCount: 32))
          .flatMap { Int(String(decoding: $0, as: UTF8.self).trimmed) }
      }
      return limits.reduce(Int(ProcessInfo.processInfo.physicalMemory), min)
    }

    static func scratch(for command: Command) -> String { "/tmp" }

    /// The arguments of `bwrap`: an empty world, to which what the command needs is added.
    static func sandboxArguments(for command: Command, in view: Sandbox.View) -> [String] {
      func readOnly(_ path: String) -> [String] { ["--ro-bind", path, path] }
      func scratch(_ path: String) -> [String] {
        ["--size", "\(Sandbox.scratchMegabytes << 20)", "--tmpfs", path]
      }
      var arguments = ["--unshare-all", "--unshare-user", "--disable-userns", "--die-with-parent"]
      arguments += [
        "--cap-drop", "ALL", "--hostname", "grader", "--proc", "/proc", "--dev", "/dev",
      ]
      // bwrap doesn't wait for its own first process, which a container may then never reap.
      arguments += ["--as-pid-1"] + scratch("/tmp") + system + readOnly(view.toolchain.path)

      // A course in /usr/src, say, would otherwise come in with the system.
      let shown = systemFolders.map { URL(fileURLWithPath: $0) } + [view.toolchain]
      var covered: [URL] = []
      for secret in view.secrets.sorted(by: { $0.path < $1.path })
      where shown.contains(where: secret.isInside) && !covered.contains(where: secret.isInside) {
        if case .file = try? Item.content(of: secret) {
          arguments += ["--ro-bind", "/dev/null", secret.path]
        } else if secret.exists, !shown.contains(where: { $0.isInside(secret) }) {
          arguments += scratch(secret.path)
          covered.append(secret)
        }
      }

      for path in Set(command.reads.map(\.path)).sorted() where path != view.moduleCache.path {
        arguments += readOnly(path)
      }
      // An answer may import a system module that isn't in the cache, and then the compiler must
      // write there. So it gets a cache of its own, of links into the real one.
      if command.reads.contains(where: { $0.path == view.moduleCache.path }) {
        arguments +=
          ["--ro-bind", view.moduleCache.path, "/modules"] + scratch(view.moduleCache.path)
        for file in view.cachedModules {
          arguments += ["--symlink", "/modules/\(file)", "\(view.moduleCache.path)/\(file)"]
        }
      }
      arguments += ["--bind", command.folder.path, command.folder.path]
      // Checks share their folder, but one must not replace the program that the next will run.
      let program = URL(fileURLWithPath: command.arguments[0])
      if program.isInside(command.folder), case .file = try? Item.content(of: program) {
        arguments += readOnly(program.path)
      }
      return arguments + ["--remount-ro", "/dev", "--remount-ro", "/"]
        + ["--chdir", command.folder.path, "--"]
    }

    private static let systemFolders: [String] = ["/usr", "/bin", "/lib", "/lib64"]

    /// Of /etc, only what the loader and the compiler look at.
    private static let system: [String] =
      (systemFolders + ["/etc/ld.so.cache", "/etc/alternatives"]).flatMap { path in
        (try? FileManager.default.destinationOfSymbolicLink(atPath: path))
          .map { ["--symlink", $0, path] } ?? ["--ro-bind-try", path, path]
      }
  }
#endif

extension URL {
  /// Unlike `resolvingSymlinksInPath`, this keeps macOS's `/private`, which its sandbox goes by.
  var realPath: String {
    guard let resolved = realpath(path, nil) else { return path }
    defer { free(resolved) }
    return String(cString: resolved)
  }
}
