import Basics
import Foundation
import Toolchain

/// One of the explorer's test programs, built for real threads.
private struct Suspect: Sendable {
  let folder: URL = Workbench.newFolder()
  /// Of `course explore`, and of `swiftc` and one run.
  private(set) var time: Pair = (0, 0)
  private(set) var isFoundByExplorer: Bool = false
  private let compile: [String]

  /// Nil if it doesn't compile against the real Foundation, as a subclass of `Thread` may not.
  init?(_ file: URL, at bench: Workbench) throws {
    var source = try SourceFile(file)
    var files = [try SourceFile(bench.course.root / "Tests/Benchmarks/Resources/main.swift")]
    if source.imports.contains("AsyncOperations") {
      let library = bench.course.root / "Sources/AsyncOperations"
      files += try ([library] + library.children).flatMap(SourceFile.all)
      source.text = source.text.replacing(pattern: "import AsyncOperations", with: "")
    }
    compile =
      try ["swiftc", "-wmo", "-o", "program"] + (files + [source]).write(to: ".", in: folder)
    var compiles = false
    let theirs = try seconds {
      compiles = try Command(compile, in: folder).run().succeeded
      if compiles { _ = try fails(within: 1) }
    }
    guard compiles else {
      row("Left out, since `swiftc` rejects it", file.lastPathComponent)
      return nil
    }
    let explore = Command([bench.program, "explore", file.path], in: folder)
    let ours = try seconds { isFoundByExplorer = try explore.run().ending == .exited(1) }
    time = (ours, theirs)
  }

  func fails(within runs: Int) throws -> Bool {
    var command = Command([(folder / "program").path], in: folder)
    command.environment["SWIFT_BACKTRACE"] = "enable=no"
    return try (0..<runs).contains { _ in try !command.run().succeeded }
  }

  func failsUnderSanitizer(within runs: Int) throws -> Bool {
    try Command(compile + ["-sanitize=thread"], in: folder).output()
    return try fails(within: runs)
  }
}

func measureBugs() throws {
  let bench = try Workbench.get()
  let programs = (bench.course.root / "Tests/InterleavingsTests/Resources/Programs").children
  let suspects = try programs.compactMap { try Suspect($0, at: bench) }
  func count(_ way: String, finds: @escaping @Sendable (Suspect) throws -> Bool) throws {
    // Much of the time goes in waiting for programs that sleep or hang.
    let found = try suspects.parallelMap(width: 4, finds).count { $0 }
    row("Bugs found by \(way)", "\(found) of \(suspects.count)")
  }
  try count("`course explore`") { $0.isFoundByExplorer }
  try count("100 plain runs") { try $0.fails(within: 100) }
  try count("5 runs under Thread Sanitizer") { try $0.failsUnderSanitizer(within: 5) }
  let times = medians(of: suspects.map(\.time))
  row("`course explore`, median", against: "`swiftc` and one run", times)
}
