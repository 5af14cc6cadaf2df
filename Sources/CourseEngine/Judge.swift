import Foundation

/// Builds an answer with its exercise's checks, and runs each check in a process of its own.
///
/// Whatever an answer does ends in a verdict. An error means that the fault is the tool's.
package final class Judge: Sendable {
  package enum Route: String, Sendable {
    case direct, swiftpm
  }

  package let course: Course
  package let toolchain: Toolchain
  package let support: SupportModules
  private let run: Runner
  private let limits: Command.Limits
  private let chosenRoute: Shared<Route?>
  /// Changes when the engine itself is rebuilt.
  private let engine: String = Toolchain.stamp(Bundle.main.executablePath ?? "")

  /// - Parameter route: By default `COURSE_BUILD`, or else the fastest that works.
  package init(
    course: Course, route: Route? = nil, limits: Command.Limits = .check,
    run: @escaping Runner = { try $0.run() }
  ) throws {
    let named = ProcessInfo.processInfo.environment["COURSE_BUILD"]
    if let named, Route(rawValue: named) == nil {
      throw CourseError("COURSE_BUILD is '\(named)', but can only be direct or swiftpm.")
    }
    (self.course, self.limits, self.run) = (course, limits, run)
    toolchain = try Toolchain.find(cache: course.cache)
    support = SupportModules(course: course, toolchain: toolchain)
    chosenRoute = Shared(route ?? named.flatMap(Route.init))
  }

  /// Names everything that a verdict depends on.
  package func fingerprint(of answer: [SourceFile], for exercise: Exercise) throws -> String {
    Fingerprint.of(
      [engine, exercise.id, "\(limits)", answer.fingerprint, exercise.checkFiles.fingerprint]
        + (try support.needed(by: exercise.stubs + exercise.checkFiles).map(\.fingerprint)))
  }

  /// The verdict, from the cache if this very answer has been judged before.
  package func verdict(on answer: [SourceFile], for exercise: Exercise) throws -> Verdict {
    if exercise.isUntouched(answer) {
      return Verdict(
        exercise, notRun: .notStarted, message: "Begin with \(exercise.path)/README.md.")
    }
    let saved = course.cache / "verdicts/\(try fingerprint(of: answer, for: exercise)).json"
    if let verdict = try? JSONDecoder().decode(Verdict.self, from: Data(contentsOf: saved)) {
      return verdict
    }
    let verdict = try freshVerdict(on: answer, for: exercise)
    try saved.write(verdict.json())
    return verdict
  }

  /// Builds and runs, even for a stub.
  /// - Parameter only: The checks to run, if not all. The others are `notRun`.
  package func freshVerdict(
    on answer: [SourceFile], for exercise: Exercise, only: [Check]? = nil
  ) throws -> Verdict {
    try judge(answer, for: exercise, checks: only ?? exercise.checks, by: route())
  }

  /// The direct route, if it can build and pass an answer that is known to be right.
  package func route() throws -> Route {
    try chosenRoute.use { chosen in
      if let chosen { return chosen }
      let sample = try Exercise.knownGood(in: course)
      let proof = course.cache / "direct-\(try fingerprint(of: sample.stubs, for: sample))"
      if !proof.exists,
        (try? judge(sample.stubs, for: sample, checks: sample.checks, by: .direct))?.status
          == .passed
      {
        try proof.write("")
      }
      chosen = proof.exists ? .direct : .swiftpm
      return proof.exists ? .direct : .swiftpm
    }
  }

  /// Throws unless an answer that is known to be right passes.
  package func selfTest() throws {
    let sample = try Exercise.knownGood(in: course)
    let verdict = try freshVerdict(on: sample.stubs, for: sample)
    guard verdict.status == .passed else {
      throw CourseError("An answer that is known to be right failed: \(verdict.checks[0].message)")
    }
  }

  private func judge(
    _ answer: [SourceFile], for exercise: Exercise, checks: [Check], by route: Route
  ) throws -> Verdict {
    if let missing = exercise.stubs.first(where: { stub in !answer.contains { $0.name == stub.name }
    }) {
      let message = "\(exercise.path)/\(missing.name) is missing."
      return Verdict(exercise, notRun: .compileError, message: message)
    }
    var problem = ""
    let results = try withBuild(of: answer, for: exercise, by: route) { build, folder in
      guard case .program(let program) = build else {
        problem = Diagnosis.compileError(build, in: folder)
        return [CheckVerdict]?.none
      }
      let command = try equipping(program, of: exercise, in: folder)
      // All at once: a check that hangs is asleep, and no deadline depends on the machine's load.
      return try checks.parallelMap(width: 12) { try self.run($0, with: command($0), of: exercise) }
    }
    if let results { return Verdict(exercise, results: results) }
    try confirmStubBuilds(for: exercise, by: route)
    return Verdict(exercise, notRun: .compileError, message: problem)
  }

  private func run(_ check: Check, with command: Command, of exercise: Exercise) throws
    -> CheckVerdict
  {
    let token = UUID().uuidString
    var command = command
    command.environment.merge(Platform.crashEnvironment) { $1 }
    command.environment["COURSE_REPORT"] = "3"
    (command.input, command.limits) = (token + "\n", limits)
    return try Diagnosis(run(command), token: token, limits: limits, of: exercise).verdict(
      on: check)
  }

  /// A compile error is the answer's fault only if the stub has none.
  private func confirmStubBuilds(for exercise: Exercise, by route: Route) throws {
    let proof =
      course.cache / "stubs/\(route)-\(try fingerprint(of: exercise.stubs, for: exercise))"
    guard !proof.exists else { return }
    try withBuild(of: exercise.stubs, for: exercise, by: route) { build, folder in
      if case .program = build { return try proof.write("") }
      throw CourseError(
        "Exercise \(exercise.id) doesn't build even with its untouched stub, so the fault is in "
          + "the checks or the toolchain.\n" + Diagnosis.compilerErrors(build, in: folder))
    }
  }

  private func withBuild<Result>(
    of answer: [SourceFile], for exercise: Exercise, by route: Route,
    _ body: (Build, URL) throws -> Result
  ) throws -> Result {
    guard route == .swiftpm else {
      let builder = DirectBuilder(
        toolchain: toolchain, support: support, cache: course.cache, run: run)
      return try (course.cache / "work").withScratchFolder {
        try body(builder.build(answer, for: exercise, in: $0), $0)
      }
    }
    // One package serves every answer, since a new one would have to build everything again.
    let folder = course.cache / "package"
    try folder.makeFolder()
    let descriptor = open((course.cache / "package.lock").path, O_CREAT | O_RDWR | O_CLOEXEC, 0o644)
    defer { close(descriptor) }
    flock(descriptor, LOCK_EX)
    let builder = PackageBuilder(toolchain: toolchain, support: support, run: run)
    return try body(builder.build(answer, for: exercise, in: folder), folder)
  }
}

extension Exercise {
  /// The smallest exercise there is, whose stub is already right.
  fileprivate static func knownGood(in course: Course) throws -> Exercise {
    let checks = """
      import CheckKit
      @testable import Exercise00

      final class Exercise00Checks: ExerciseChecks {
        func testAnswer() throws {
          try check("It runs", points: 1, read: "Nothing") { try expect(answer, equals: 42, "answer") }
        }
      }
      """
    return try Exercise(
      id: "00", title: "Known good", root: course.root,
      stubs: [SourceFile(name: "Answer.swift", text: "import Foundation\nlet answer: Int = 42\n")],
      checkFiles: [SourceFile(name: "Checks.swift", text: checks)])
  }
}
