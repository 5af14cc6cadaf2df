import Basics
import Building
import Foundation

/// Builds an answer with its exercise's checks, and runs each check in a process of its own.
///
/// Whatever an answer does ends in a verdict. An error means that the fault is the tool's.
package final class Judge: Sendable {
  package typealias Route = CheckProgram.Route

  package let course: Course
  package let compiler: Compiler
  private let run: Runner
  private let isWary: Bool
  private let chosenRoute: Locked<Route?>
  /// Changes when the engine itself is rebuilt.
  private let engine: String = Bundle.main.executableURL?.stamp ?? ""

  /// - Parameters:
  ///   - route: By default `COURSE_BUILD`, or else the fastest that works.
  ///   - isWary: Whether to say which answers somebody should read.
  package init(
    course: Course, route: Route? = nil, isWary: Bool = false,
    run: @escaping Runner = { try $0.run() }
  ) throws {
    let named = ProcessInfo.processInfo.environment["COURSE_BUILD"]
    if let named, Route(rawValue: named) == nil {
      throw CourseError("COURSE_BUILD is '\(named)', but can only be direct or swiftpm.")
    }
    self.course = course
    self.run = run
    self.isWary = isWary
    compiler = try Compiler(courseAt: course.root)
    chosenRoute = Locked(route ?? named.flatMap(Route.init))
  }

  /// Names everything that a verdict depends on.
  package func fingerprint(of answer: [SourceFile], for exercise: Exercise) throws -> String {
    let checks = exercise.checkFiles
    var inputs = [engine, exercise.id, answer.fingerprint, checks.fingerprint]
    inputs += try compiler.modules(importedBy: exercise.stubs + checks).map(\.fingerprint)
    return Fingerprint.of(inputs + [try compiler.explorerFingerprint()])
  }

  /// The verdict, from the cache if this very answer has been judged before.
  /// - Parameter afresh: Whether to judge it again, and replace what the cache has.
  package func verdict(on answer: [SourceFile], for exercise: Exercise, afresh: Bool = false) throws
    -> Verdict
  {
    guard !answer.areStill(exercise.stubs) else {
      return Verdict(
        exercise, notRun: .notStarted, message: "Begin with \(exercise.path)/README.md.")
    }
    let saved = compiler.cache.entry("verdicts", for: [try fingerprint(of: answer, for: exercise)])
    if afresh { saved.remove() }
    if let data = saved.data, let verdict = try? Verdict(json: data) { return verdict }
    let verdict = try freshVerdict(on: answer, for: exercise)
    if !verdict.isInDoubt { try saved.store(verdict.json()) }
    return verdict
  }

  /// Builds and runs, even for a stub.
  /// - Parameter only: The checks to run, if not all. The others are `notRun`.
  package func freshVerdict(
    on answer: [SourceFile], for exercise: Exercise, only: [Check]? = nil
  ) throws -> Verdict {
    if let missing = exercise.stubs.first(where: { answer[name: $0.name] == nil }) {
      let message = "\(exercise.path)/\(missing.name) is missing."
      return Verdict(exercise, notRun: .compileError, message: message)
    }
    let route = try route()
    let trial = Trial(
      exercise: exercise, route: route, compiler: compiler, run: run, isWary: isWary)
    let result = try trial.judge(answer, only: only)
    guard result.verdict.status != .passed else { return result.verdict }
    try compiler.cache.root.requireFreeSpace()

    // A failure is the answer's own only if the untouched stub doesn't fail in the same way.
    if result.wasStopped {
      try trial.requireStubToRun(result.stoppedChecks)
    } else if result.verdict.status == .compileError {
      let inputs = [route.rawValue, try fingerprint(of: exercise.stubs, for: exercise)]
      try compiler.cache.once("stub-builds", for: inputs) { try trial.requireStubToRun([]) }
    }
    return result.verdict
  }

  /// One verdict for each of several runs, to see whether they differ.
  func verdicts(on answer: [SourceFile], for exercise: Exercise, runs: Int) throws -> [Verdict] {
    let trial = Trial(exercise: exercise, route: try route(), compiler: compiler, run: run)
    return try trial.judge(answer, only: nil, exploring: true, runs: runs).map(\.verdict)
  }

  /// The direct route, if it judges a known answer correctly.
  package func route() throws -> Route {
    try chosenRoute.update { chosen in
      let route = try chosen ?? (problem(with: .direct) == nil ? .direct : .swiftpm)
      // Never trusted unseen, since every verdict would then be wrong.
      if chosen == nil, route == .swiftpm, let problem = try problem(with: .swiftpm) {
        throw CourseError("The checks can't be run on this machine. \(problem)")
      }
      chosen = route
      return route
    }
  }

  /// What goes wrong when a known answer is judged by `route`, or nil if nothing does.
  /// - Parameter afresh: Whether to try it even if it has worked before.
  package func problem(with route: Route, afresh: Bool = false) throws -> String? {
    try compiler.toolchain.requireXCTest()
    let files = try SourceFile.all(in: course.root / "Sources/CourseEngine/Resources")
    let known = try Exercise(
      id: "Known", root: course.root, stubs: files.filter { $0.name == "KnownAnswer.swift" },
      checkFiles: files.filter { $0.name == "KnownChecks.swift" })
    let trial = Trial(exercise: known, route: route, compiler: compiler, run: run)
    func tryKnownAnswer() throws {
      let checks = try trial.judge(known.stubs, only: nil).verdict.checks
      let wrong = zip(checks, [.passed, .failed, .failed]).first { $0.status != $1 }?.0
      guard let wrong else { return }
      throw CourseError(
        "The known check \"\(wrong.name)\" ended as \(wrong.status). \(wrong.message)")
    }
    do {
      let inputs = [route.rawValue, try fingerprint(of: known.stubs, for: known)]
      try afresh
        ? tryKnownAnswer() : compiler.cache.once("route-works", for: inputs, tryKnownAnswer)
      return nil
    } catch let error as CourseError where !error.isTemporary {
      return error.description
    }
  }
}
