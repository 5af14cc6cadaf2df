import Foundation

/// Everything in the engine that differs between macOS and Linux.
enum Platform {
  /// Starts a program in a new session, with every signal unblocked and at its default.
  static func spawn(
    _ program: String, _ arguments: [String], environment: [String], in folder: URL,
    descriptors: [Int32]
  ) throws -> pid_t {
    var (actions, attributes) = (blankActions, blankAttributes)
    posix_spawn_file_actions_init(&actions)
    posix_spawnattr_init(&attributes)
    let (argv, envp) = (
      arguments.map { strdup($0) } + [nil], environment.map { strdup($0) } + [nil]
    )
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
    var (none, all) = (sigset_t(), sigset_t())
    sigemptyset(&none)
    sigfillset(&all)
    posix_spawnattr_setsigmask(&attributes, &none)
    posix_spawnattr_setsigdefault(&attributes, &all)
    posix_spawnattr_setflags(
      &attributes, Int16(POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF | newSession))
    var pid: pid_t = 0
    let status = posix_spawn(&pid, program, &actions, &attributes, argv, envp)
    guard status == 0 else {
      throw CourseError("Can't run \(program): \(String(cString: strerror(status)))")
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

    /// What the compiler needs to find the SDK and XCTest, and what the linker needs.
    static func sdkFlags(in folder: URL) throws -> (compile: [String], link: [String]) {
      let sdk = try Command(["xcrun", "--show-sdk-path"], in: folder).output().trimmed
      let platform = try Command(["xcrun", "--show-sdk-platform-path"], in: folder).output().trimmed
      let (frameworks, libraries) = (
        "\(platform)/Developer/Library/Frameworks", "\(platform)/Developer/usr/lib"
      )
      return (
        ["-sdk", sdk, "-F", frameworks, "-I", libraries],
        ["-sdk", sdk, "-F", frameworks, "-L", libraries]
          + [frameworks, libraries].flatMap { ["-Xlinker", "-rpath", "-Xlinker", $0] }
      )
    }

    static func link(_ inputs: [String], to program: String, with tools: Toolchain) -> [[String]] {
      [[tools.program("swiftc"), "-o", program] + tools.linkFlags + inputs]
    }

    /// A program that runs the check named by its argument.
    static func mainProgram(for checks: [Check]) -> String {
      let cases = checks.map {
        "case \"\($0.suite).\($0.method)\": "
          + "\($0.suite)(selector: #selector(\($0.suite).\($0.method))).run()"
      }
      return "import XCTest\nswitch CommandLine.arguments[1] {\n\(cases.joined(separator: "\n"))\n"
        + "default: break\n}\n"
    }

    static func testArguments(bundle: URL, test: String) -> [String] {
      ["xcrun", "xctest", "-XCTest", test, bundle.path]
    }

    /// macOS traces a crash only in a program that is signed for it.
    static let crashEnvironment: [String: String] = [:]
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
      var (tree, next) = ([pid], 0)
      while next < tree.count {
        for thread in numbers(in: "/proc/\(tree[next])/task") {
          let children = contents("/proc/\(tree[next])/task/\(thread)/children")
          tree += String(decoding: children, as: UTF8.self).split(separator: " ")
            .compactMap { pid_t($0) }
        }
        next += 1
      }
      return tree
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
      let pages = String(decoding: contents("/proc/\(pid)/statm"), as: UTF8.self)
        .split(separator: " ").compactMap { Int($0) }
      return pages.count > 2 ? (pages[1] - pages[2]) * Int(getpagesize()) : 0
    }

    static func environment(of pid: pid_t, contains mark: String) -> Bool {
      contents("/proc/\(pid)/environ").range(of: Data(mark.utf8)) != nil
    }

    private static func contents(_ path: String) -> Data {
      let descriptor = open(path, O_RDONLY | O_CLOEXEC)
      guard descriptor >= 0 else { return Data() }
      defer { close(descriptor) }
      var buffer = Data(count: 65_536)
      let count = buffer.withUnsafeMutableBytes { read(descriptor, $0.baseAddress, $0.count) }
      return buffer.prefix(max(0, count))
    }

    static func library(_ module: String) -> String { "lib\(module).so" }
    static func libraryFlags(_ module: String) -> [String] {
      ["-Xlinker", "-soname=\(library(module))"]
    }

    static func sdkFlags(in folder: URL) throws -> (compile: [String], link: [String]) { ([], []) }

    /// What `swiftc` would run, without the cost of starting it.
    static func link(_ inputs: [String], to program: String, with tools: Toolchain) -> [[String]] {
      let runtime = (tools.resources / "linux").path
      return [
        [tools.program("swift-autolink-extract"), "-o", "libraries.txt"]
          + inputs.filter { $0.hasSuffix(".o") },
        [tools.program("clang"), "-fuse-ld=lld", "-pie", "-o", program, "-L", runtime]
          + [
            "-Xlinker", "-rpath", "-Xlinker", runtime, "\(runtime)/\(tools.architecture)/swiftrt.o",
          ]
          + inputs + ["@libraries.txt", "-lswiftCore"],
      ]
    }

    /// A program that runs the check named by its argument.
    static func mainProgram(for checks: [Check]) -> String {
      let cases = checks.map {
        "case \"\($0.suite).\($0.method)\": \($0.suite)(name: \"\($0.method)\") "
          + "{ try ($0 as! \($0.suite)).\($0.method)() }.run()"
      }
      return "import XCTest\nswitch CommandLine.arguments[1] {\n\(cases.joined(separator: "\n"))\n"
        + "default: break\n}\n"
    }

    static func testArguments(bundle: URL, test: String) -> [String] { [bundle.path, test] }

    static let crashEnvironment: [String: String] = [
      "SWIFT_BACKTRACE": "enable=yes,interactive=no,color=no,threads=crashed,registers=none,"
        + "images=none,symbolicate=full"
    ]
  }
#endif
