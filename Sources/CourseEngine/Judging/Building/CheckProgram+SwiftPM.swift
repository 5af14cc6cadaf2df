import Basics
import Foundation
import Toolchain

extension CheckProgram {
  /// One package serves every answer in turn, since a new one would build everything again. Only
  /// the compiler ever runs there: the program is copied to `folder`.
  func buildWithSwiftPM(_ options: [String], in folder: URL, run: Runner) throws -> Build {
    let package = compiler.cache.root / "package-\(Fingerprint.of(compiler.identity + options))"
    return try (compiler.cache.root / "package.lock").withFileLock {
      try mirror([SourceFile(name: "Package.swift", text: manifest())], in: package)
      for each in allImports { try mirror(each.sources, in: package / "Sources/\(each.name)") }
      try mirror(answer, in: package / answerPath)
      try mirror(checks, in: package / paths.checks)
      defer {
        for name in [UnitPaths.allExercises, UnitPaths.allChecks] { (package / name).remove() }
      }

      func swiftBuild(_ flags: String...) -> Command {
        // SwiftPM's own sandbox can't start inside a grader's, and this manifest is ours.
        let arguments = [compiler.toolchain.program("swift"), "build", "--disable-sandbox"]
        var command = compiler.command(arguments + options + flags, in: package, limits: .swiftPM)
        command.reads = []
        return command
      }
      let build = swiftBuild("--build-tests", "--disable-swift-testing")
      let completion = try build.runWithRetry(by: run)
      guard completion.succeeded else {
        let isInAnswer = completion.diagnostics.contains {
          $0.isError && $0.path.contains("\(answerPath)/")
        }
        return isInAnswer ? .answerFailed(completion) : .checksFailed(completion)
      }
      let saved = compiler.cache.entry("products", for: [package.path])
      let path = try saved.data ?? Data(swiftBuild("--show-bin-path").output(by: run).utf8)
      try saved.store(path)
      let products = URL(fileURLWithPath: String(decoding: path, as: UTF8.self).trimmed)
      let bundle = try copyProgram(from: products, to: folder)
      return .program(completion) { test in
        let name = "\(checksModule).\(test.suite)/\(test.method)"
        var command = Command(Platform.testArguments(bundle: bundle, test: name), in: folder)
        command.environment = Platform.crashEnvironment
        return command
      }
    }
  }

  /// Each build system has its own names for the tests' program and for the answer's code.
  /// - Returns: The copy of the program.
  private func copyProgram(from products: URL, to folder: URL) throws -> URL {
    // Those of other exercises are there too, and may hold hidden checks.
    let programs = [
      "ChecksPackageTests.xctest", "\(checksModule).xctest", "\(checksModule)-test-runner",
    ]
    guard let program = programs.first(where: { (products / $0).exists }) else {
      throw CourseError("SwiftPM built no test program in \(products.path).")
    }
    for name in [program, "\(checksModule).so"] where (products / name).exists {
      try FileManager.default.copyItem(at: products / name, to: folder / name)
    }
    let objects = ["\(module).o"] + answer.map { "\(module).build/\($0.name).o" }
    for (index, path) in objects.enumerated() where (products / path).exists {
      try FileManager.default.copyItem(at: products / path, to: folder / "answer\(index).o")
    }
    return folder / program
  }

  private func manifest() throws -> String {
    let support = allImports.map {
      "support(\($0.name.debugDescription), imports: \($0.dependencies.map(\.name)))"
    }
    let calls =
      support + [
        "answer(\(module.debugDescription), in: \(answerPath.debugDescription), imports: \(answerImports.map(\.name)))",
        "checks(\(checksModule.debugDescription), imports: \(allImports.map(\.name) + [module]))",
      ]
    let opening = try SourceFile(compiler.root / Course.resources / "ChecksManifest.swift").text
    return opening + calls.joined(separator: "\n")
  }

  /// Leaves equal files untouched, so that SwiftPM doesn't build them again.
  private func mirror(_ files: [SourceFile], in folder: URL) throws {
    let present = try SourceFile.all(in: folder)
    for stale in present where !files.contains(stale) { (folder / stale.name).remove() }
    try files.filter { !present.contains($0) }.write(to: ".", in: folder)
  }
}
