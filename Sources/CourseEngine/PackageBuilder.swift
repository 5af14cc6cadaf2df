import Foundation

/// Builds a package of one exercise with SwiftPM. It is slower than `DirectBuilder`, but relies on
/// nothing that a toolchain doesn't promise.
struct PackageBuilder: Builder {
  let toolchain: Toolchain
  let support: SupportModules
  let run: Runner

  func build(_ answer: [SourceFile], for exercise: Exercise, in folder: URL) throws -> Build {
    let (module, checks) = (exercise.module, "\(exercise.module)Checks")
    let modules = try support.needed(by: exercise.stubs + exercise.checkFiles)
    let forAnswer = try support.needed(by: exercise.stubs).map(\.name)
    let manifest = """
      // swift-tools-version: 6.0
      import PackageDescription
      let package = Package(name: "Checks", platforms: [.macOS(.v13)], targets: [
      \(modules.map { ".target(name: \"\($0.name)\", dependencies: \($0.dependencies))," }.joined())
      .target(name: "\(module)", dependencies: \(forAnswer), path: "\(exercise.path)"),
      .testTarget(name: "\(checks)", dependencies: \(modules.map(\.name) + [module]))])
      """
    try mirror([SourceFile(name: "Package.swift", text: manifest)], in: folder)
    for module in modules { try mirror(module.sources, in: folder / "Sources/\(module.name)") }
    try mirror(answer, in: folder / exercise.path)
    try mirror(exercise.checkFiles, in: folder / "Tests/\(checks)")

    var limits = Command.Limits.trusted
    limits.seconds = 900
    // SwiftPM's own sandbox can't start inside a grader's, and this manifest is ours.
    let build = [toolchain.program("swift"), "build", "--build-tests", "--disable-sandbox"]
    let completion = try run(
      Command(build + ["-Xswiftc", "-suppress-warnings"], in: folder, limits: limits))
    guard completion.succeeded else {
      let isInAnswer = !completion.output.captures("(\(exercise.path)/.+: error: )").isEmpty
      return isInAnswer ? .answerFailed(completion) : .checksFailed(completion)
    }
    guard
      let bundle = (folder / ".build/debug").children.first(where: { $0.pathExtension == "xctest" })
    else { throw CourseError("SwiftPM built no test program in \(folder.path).") }
    return .program { check in
      let test = "\(checks).\(check.suite)/\(check.method)"
      return Command(Platform.testArguments(bundle: bundle, test: test), in: folder)
    }
  }

  /// Leaves equal files untouched, so that SwiftPM doesn't build them again.
  private func mirror(_ files: [SourceFile], in folder: URL) throws {
    let present = try SourceFile.all(in: folder)
    for stale in present where !files.contains(stale) {
      try FileManager.default.removeItem(at: folder / stale.name)
    }
    try files.filter { !present.contains($0) }.write(to: ".", in: folder)
  }
}
