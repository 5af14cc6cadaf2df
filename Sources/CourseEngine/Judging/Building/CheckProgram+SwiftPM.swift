import Basics
import Foundation
import Toolchain

extension CheckProgram {
  /// One package serves every answer in turn, since a new one would build everything again. Only
  /// the compiler ever runs there: the program is copied to `folder`.
  func buildWithSwiftPM(in folder: URL, run: Runner) throws -> Build {
    let package = compiler.cache.root / "package-\(Fingerprint.of(compiler.identity))"
    return try (compiler.cache.root / "package.lock").withFileLock {
      try mirror([SourceFile(name: "Package.swift", text: manifest())], in: package)
      for each in allImports { try mirror(each.sources, in: package / "Sources/\(each.name)") }
      try mirror(answer, in: package / answerPath)
      try mirror(checks, in: package / paths.checks)
      defer {
        for name in [UnitPaths.allExercises, UnitPaths.allChecks] { (package / name).remove() }
      }

      // SwiftPM's own sandbox can't start inside a grader's, and this manifest is ours.
      var arguments = [compiler.toolchain.program("swift"), "build", "--build-tests"]
      arguments += ["--disable-sandbox", "--disable-swift-testing"]
      var command = compiler.command(arguments, in: package, limits: .swiftPM)
      command.reads = []
      let completion = try command.runWithRetry(by: run)
      guard completion.succeeded else {
        let isInAnswer = completion.diagnostics.contains {
          $0.isError && $0.path.contains("\(answerPath)/")
        }
        return isInAnswer ? .answerFailed(completion) : .checksFailed(completion)
      }
      let products = (package / ".build/debug").children
      guard let built = products.first(where: { $0.pathExtension == "xctest" }) else {
        throw CourseError("SwiftPM built no test program in \(package.path).")
      }
      let bundle = folder / built.lastPathComponent
      try FileManager.default.copyItem(at: built, to: bundle)
      for (index, file) in answer.enumerated() {
        let object = package / ".build/debug/\(module).build/\(file.name).o"
        try? FileManager.default.copyItem(at: object, to: folder / "answer\(index).o")
      }
      return .program(completion) { test in
        let name = "\(checksModule).\(test.suite)/\(test.method)"
        var command = Command(Platform.testArguments(bundle: bundle, test: name), in: folder)
        command.environment = Platform.crashEnvironment
        return command
      }
    }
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
