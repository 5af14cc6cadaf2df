import CourseEngine
import Foundation

/// What keeps an answer away from everything that isn't its own.
package enum Isolation: String, Codable, Sendable {
  /// bubblewrap on Linux, and `sandbox-exec` on macOS.
  case sandbox
  /// No sandbox, but the rights of the user `nobody`. For root, in a container made for one answer.
  case nobody
  case none
}

/// Runs the commands that compile an answer and make its checks.
struct Sandbox: Sendable {
  struct View: Sendable {
    let toolchain: URL
    let moduleCache: URL
    /// The files in `moduleCache`.
    let cachedModules: [String]
    /// To be kept out of sight, even if they lie in one of the system's folders.
    let secrets: [URL]
  }

  static let scratchMegabytes: Int = 64
  private static let signOfLife: String = "The sandbox has started."

  private let isolation: Isolation
  private let view: View

  /// Throws unless a command can be run in it.
  init(_ isolation: Isolation, toolchain: URL, moduleCache: URL, hiding secrets: [URL]) throws {
    self.isolation = isolation
    view = View(
      toolchain: toolchain, moduleCache: moduleCache, cachedModules: moduleCache.filesBelow,
      secrets: (secrets + [FileManager.default.homeDirectoryForCurrentUser])
        .map { URL(fileURLWithPath: $0.realPath) })
    if isolation == .nobody, moduleCache.exists {
      // The compiler keeps its cache from other users, but an answer's imports may have to add to it.
      try Command(["chmod", "-R", "a+rwX", "."], in: moduleCache).output()
    }
    do {
      _ = try FileManager.default.temporaryDirectory.withScratchFolder {
        try run(Command(["true"], in: $0, limits: .check))
      }
    } catch  where isolation == .sandbox {
      throw CourseError(
        """
        Students' code is run in a sandbox, and there is none that works. \(error.reason)
        \(Platform.sandboxAdvice)
        If you trust every submission, or this machine is disposable, add --no-sandbox.
        """)
    }
  }

  /// Throws if the fault is not the command's.
  func run(_ command: Command) throws -> Completion {
    var completion = try runOnce(command)
    // Nothing here sends SIGKILL without saying why, so the system may have run out of memory.
    if completion.wasKilled { completion = try runOnce(command) }
    if completion.wasKilled, !command.isCheck {
      throw CourseError("The system killed the compiler. It may be out of memory: try --jobs 1.")
    }
    if !completion.succeeded { try command.folder.requireFreeSpace() }
    return completion
  }

  private func runOnce(_ command: Command) throws -> Completion {
    var confined = command
    let scratch = isolation == .sandbox ? Platform.scratch(for: command) : command.folder.path
    let path = "\(view.toolchain.path)/bin:/usr/bin:/bin"
    confined.inheritsEnvironment = false
    confined.environment.merge(["PATH": path, "HOME": scratch]) { own, _ in own }
    // swiftc traps on an accent in TMPDIR.
    if scratch.allSatisfy(\.isASCII) { confined.environment["TMPDIR"] = scratch }
    confined.limits.folderMegabytes = Self.scratchMegabytes * 2
    confined.adoptsOrphans = isolation == .sandbox && Platform.sandboxAdoptsOrphans
    // An answer can imitate a sandbox's error, but it can't take back what was said before it ran.
    let script = """
      ulimit -c 0; ulimit -f \(Self.scratchMegabytes << 11)
      echo '\(Self.signOfLife)' >&3 && "$@"
      exit $?
      """
    confined.arguments = try launcher(for: command) + ["/bin/sh", "-c", script, "sh"]
    confined.arguments += command.arguments
    let completion = try confined.run()
    guard completion.report.hasPrefix(Self.signOfLife) else {
      throw CourseError(
        "\(confined.arguments[0]) did not start: \(completion.output.trimmed.suffix(500))")
    }
    return completion
  }

  private func launcher(for command: Command) throws -> [String] {
    switch isolation {
    case .sandbox:
      return [Platform.sandboxProgram] + Platform.sandboxArguments(for: command, in: view)
    case .nobody:
      guard chown(command.folder.path, 65534, 65534) == 0 else {
        throw CourseError("Only root can run answers as the user nobody.")
      }
      return ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups", "--no-new-privs"]
    case .none:
      return []
    }
  }
}

extension Command {
  /// Whether it runs an answer, and doesn't just compile or link one.
  var isCheck: Bool { environment["COURSE_REPORT"] != nil }
}

extension Completion {
  fileprivate var wasKilled: Bool {
    ending == .signalled(SIGKILL) || ending == .exited(128 + SIGKILL)
  }
}
