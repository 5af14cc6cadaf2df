import Basics
import Foundation

/// Everything in this module that differs between macOS and Linux.
enum Platform {
  /// Starts a program in a new session, with every signal unblocked and at its default.
  static func spawn(
    _ program: String, _ arguments: [String], environment: [String], in folder: URL,
    descriptors: [Int32]
  ) throws -> pid_t {
    var actions = blankActions
    var attributes = blankAttributes
    posix_spawn_file_actions_init(&actions)
    posix_spawnattr_init(&attributes)
    let argv: [UnsafeMutablePointer<CChar>?] = arguments.map { strdup($0) } + [nil]
    let envp: [UnsafeMutablePointer<CChar>?] = environment.map { strdup($0) } + [nil]
    defer {
      posix_spawn_file_actions_destroy(&actions)
      posix_spawnattr_destroy(&attributes)
      for string in argv + envp { free(string) }
    }
    for (target, source) in descriptors.enumerated() {
      posix_spawn_file_actions_adddup2(&actions, source, Int32(target))
    }
    guard addChangeOfFolder?(&actions, folder.path) == 0 else {
      throw CourseError("Can't run \(program) in \(folder.path).")
    }
    var signals = sigset_t()
    sigemptyset(&signals)
    posix_spawnattr_setsigmask(&attributes, &signals)
    sigfillset(&signals)
    posix_spawnattr_setsigdefault(&attributes, &signals)
    posix_spawnattr_setflags(
      &attributes, Int16(POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF | newSession))
    var pid: pid_t = 0
    let status = posix_spawn(&pid, program, &actions, &attributes, argv, envp)
    guard status == 0 else {
      throw CourseError(
        "Can't run \(program): \(String(cString: strerror(status)))",
        isTemporary: status == EAGAIN || status == ENOMEM)
    }
    return pid
  }

  /// Looked up by name: Glibc hides the declaration from Swift, and macOS has deprecated it.
  private static let addChangeOfFolder: ChangeOfFolder? =
    dlsym(dlopen(nil, RTLD_NOW), "posix_spawn_file_actions_addchdir_np")
    .map { unsafeBitCast($0, to: ChangeOfFolder.self) }
  private typealias ChangeOfFolder =
    @Sendable @convention(c) (UnsafeMutableRawPointer, UnsafePointer<CChar>) -> Int32
}

#if canImport(Darwin)
  extension Platform {
    private static var blankActions: posix_spawn_file_actions_t? { nil }
    private static var blankAttributes: posix_spawnattr_t? { nil }
    private static let newSession: Int32 = 0x400

    static func processes() -> [pid_t] {
      var pids = [pid_t](repeating: 0, count: 16_384)
      let count = proc_listallpids(&pids, Int32(16_384 * MemoryLayout<pid_t>.size))
      return pids.prefix(max(0, Int(count))).filter { $0 > 0 }
    }

    static func memory(of pid: pid_t) -> Int {
      var info = rusage_info_v2()
      let status = withUnsafeMutablePointer(to: &info) {
        $0.withMemoryRebound(to: rusage_info_t?.self, capacity: 1) {
          proc_pid_rusage(pid, RUSAGE_INFO_V2, $0)
        }
      }
      return status == 0 ? Int(info.ri_phys_footprint) : 0
    }

    static func tree(of pid: pid_t) -> [pid_t]? { nil }

    /// Not looked into on macOS: a process that starts a session of its own goes unnoticed.
    static func environment(of pid: pid_t, contains mark: String) -> Bool { false }

    static func library(_ module: String) -> String { "lib\(module).dylib" }
    static func libraryFlags(_ module: String) -> [String] {
      ["-Xlinker", "-install_name", "-Xlinker", "@rpath/\(library(module))"]
    }

    static let usesXcode: Bool = true

    static func link(_ inputs: [String], to program: String, with tools: Toolchain) -> [[String]] {
      [[tools.program("swiftc"), "-o", program] + tools.linkFlags + inputs]
    }

  }
#else
  extension Platform {
    private static var blankActions: posix_spawn_file_actions_t { posix_spawn_file_actions_t() }
    private static var blankAttributes: posix_spawnattr_t { posix_spawnattr_t() }
    private static let newSession: Int32 = 0x80

    static func processes() -> [pid_t] { numbers(in: "/proc") }

    /// A process and its descendants. Nil if it is gone, or if this kernel doesn't list children.
    static func tree(of pid: pid_t) -> [pid_t]? {
      guard access("/proc/\(pid)/task/\(pid)/children", R_OK) == 0 else { return nil }
      let children = numbers(in: "/proc/\(pid)/task").flatMap { thread in
        kernelText("/proc/\(pid)/task/\(thread)/children").split(separator: " ")
      }
      return [pid] + children.compactMap { pid_t($0) }.flatMap { tree(of: $0) ?? [] }
    }

    private static func numbers(in path: String) -> [pid_t] {
      guard let folder = opendir(path) else { return [] }
      defer { closedir(folder) }
      var pids: [pid_t] = []
      while let entry = readdir(folder) {
        let pid = withUnsafeBytes(of: &entry.pointee.d_name) {
          atoi($0.baseAddress!.assumingMemoryBound(to: CChar.self))
        }
        if pid > 0 { pids.append(pid) }
      }
      return pids
    }

    /// Resident bytes, less those of files such as the compiler itself.
    static func memory(of pid: pid_t) -> Int {
      let pages = kernelText("/proc/\(pid)/statm").split(separator: " ").compactMap { Int($0) }
      return pages.count > 2 ? (pages[1] - pages[2]) * Int(getpagesize()) : 0
    }

    static func environment(of pid: pid_t, contains mark: String) -> Bool {
      Data(kernelText("/proc/\(pid)/environ").utf8).range(of: Data(mark.utf8)) != nil
    }

    static func library(_ module: String) -> String { "lib\(module).so" }
    static func libraryFlags(_ module: String) -> [String] {
      ["-Xlinker", "-soname=\(library(module))"]
    }

    static let usesXcode: Bool = false

    /// What `swiftc` would run, without the cost of starting it.
    static func link(_ inputs: [String], to program: String, with tools: Toolchain) -> [[String]] {
      let runtime = (tools.resources / "linux").path
      let extract = [tools.program("swift-autolink-extract"), "-o", "libraries.txt"]
      var link = [tools.program("clang"), "-fuse-ld=lld", "-pie", "-o", program, "-L", runtime]
      link += ["-Xlinker", "-rpath", "-Xlinker", runtime]
      link += ["\(runtime)/\(tools.architecture)/swiftrt.o"] + inputs
      link += ["@libraries.txt", "-lswiftCore"]
      return [extract + inputs.filter { $0.hasSuffix(".o") }, link]
    }

  }
#endif
