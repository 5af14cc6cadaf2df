import Basics
import Foundation
import Toolchain

/// How one of the explorer's test programs fares under each way of looking for its bug.
private struct Hunt {
  let time: Pair
  let isFoundByExplorer: Bool
  let isFoundByPlainRuns: Bool
  let isFoundBySanitizer: Bool

  /// Nil if it doesn't compile against the real Foundation, as a subclass of `Thread` may not.
  init?(_ file: URL, at bench: Workbench) throws {
    let folder = Workbench.newFolder()
    var source = try SourceFile(file)
    var files = [try SourceFile(bench.course.root / "Tests/Benchmarks/Resources/main.swift")]
    if source.imports.contains("AsyncOperations") {
      let library = bench.course.root / "Sources/AsyncOperations"
      files += try ([library] + library.children).flatMap(SourceFile.all)
      source.text = source.text.replacing(pattern: "import AsyncOperations", with: "")
    }
    let compile =
      try ["swiftc", "-wmo", "-o", "program"] + (files + [source]).write(to: ".", in: folder)
    var compiles = false
    let compiling = try seconds { compiles = try Command(compile, in: folder).run().succeeded }
    guard compiles else {
      row("Left out, since `swiftc` rejects it", file.lastPathComponent)
      return nil
    }
    func fails(within runs: Int) throws -> Bool {
      var command = Command([(folder / "program").path], in: folder)
      command.environment["SWIFT_BACKTRACE"] = "enable=no"
      return try (0..<runs).contains { _ in try !command.run().succeeded }
    }

    var ending = Completion.Ending.exited(0)
    let exploring = try seconds {
      ending = try Command([bench.program, "explore", file.path], in: folder).run().ending
    }
    var failsAtOnce = false
    time = (exploring, try compiling + seconds { failsAtOnce = try fails(within: 1) })
    isFoundByExplorer = ending == .exited(1)
    isFoundByPlainRuns = try failsAtOnce || fails(within: 199)
    try Command(compile + ["-sanitize=thread"], in: folder).output()
    isFoundBySanitizer = try fails(within: 5)
  }
}

func measureBugs() throws {
  let bench = try Workbench.get()
  let programs = (bench.course.root / "Tests/InterleavingsTests/Resources/Programs").children
  let hunts = try programs.compactMap { try Hunt($0, at: bench) }
  let ways: KeyValuePairs<String, (Hunt) -> Bool> = [
    "`course explore`": \.isFoundByExplorer, "200 plain runs": \.isFoundByPlainRuns,
    "5 runs under Thread Sanitizer": \.isFoundBySanitizer,
  ]
  for (name, isFound) in ways {
    row("Bugs found by \(name)", "\(hunts.count(where: isFound)) of \(hunts.count)")
  }
  row("`course explore`, median", against: "`swiftc` and one run", medians(of: hunts.map(\.time)))
}
