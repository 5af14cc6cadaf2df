import Basics
import Building
import Foundation

/// Takes one answer through its exercise: compiled, run, explored, judged.
struct Trial: Sendable {
  struct Result {
    var verdict: Verdict
    /// Whether the compiler or a check ended in a way that the machine can cause too.
    var wasStopped: Bool
    var stoppedChecks: [Check]

    init(verdict: Verdict, wasStopped: Bool, stoppedChecks: [Check] = []) {
      self.verdict = verdict
      self.verdict.isInDoubt = wasStopped || verdict.isInDoubt
      self.wasStopped = wasStopped
      self.stoppedChecks = stoppedChecks
    }
  }

  let exercise: Exercise
  let route: CheckProgram.Route
  let compiler: Compiler
  let run: Runner
  /// Whether to look for calls with which an answer could get at its own verdict.
  var isWary: Bool = false

  func judge(_ answer: [SourceFile], only: [Check]?, exploring: Bool = true) throws -> Result {
    try judge(answer, only: only, exploring: exploring, runs: 1)[0]
  }

  /// Compiles once, and gives a result for each run.
  func judge(_ answer: [SourceFile], only: [Check]?, exploring: Bool, runs: Int) throws -> [Result]
  {
    try compiler.cache.withScratchFolder { scratch in
      let (build, program) = try compile(answer, in: scratch)
      switch build {
      case .program(let command):
        let checks = only ?? exercise.checks
        // Before the answer has run, and could have changed its files.
        let suspicion =
          isWary ? try Suspicion(in: scratch / "real", compiler: compiler, run: run) : nil
        return try (0..<runs).map { _ in
          let explored = try ExploredVerdicts(
            exploring ? checks : [], of: exercise, in: program.get(), compiler: compiler, run: run)
          let requests = RequestedExplorations(
            answer: answer, compiler: compiler, in: scratch, run: run)
          var result = try runOnRealThreads(
            checks, by: command, after: explored, requests: requests, canKill: suspicion != nil)
          result.verdict.readBecause = suspicion?.reason
          return result
        }
      case .answerFailed(let failure):
        return [result(failure, saying: Diagnosis.errors(of: failure, quoting: answer))]
      case .checksFailed(let failure):
        let advice =
          "Your code compiles, but the checks can't use it. Keep the declarations that the task "
          + "lists, with the same names and types.\n"
        return [result(failure, saying: advice + Diagnosis.errors(of: failure, quoting: []))]
      }
    }
  }

  /// Throws unless the stub compiles, and `checks` reach their end with it on real threads.
  func requireStubToRun(_ checks: [Check]) throws {
    let result = try judge(exercise.stubs, only: checks, exploring: false)
    guard !result.wasStopped || result.verdict.status == .compileError else {
      throw CourseError(
        "The system stops the checks of exercise \(exercise.id), even with its untouched stub. It "
          + "may be short of memory, or very busy. Try again later.", isTemporary: true)
    }
    guard let errors = result.verdict.message else { return }
    throw CourseError(
      "Exercise \(exercise.id) doesn't build even with its untouched stub, so the fault is in the "
        + "checks or the toolchain.\n\(errors)")
  }

  /// Compiles for real threads and for the explorer at the same time. The second may fail because
  /// the answer doesn't compile, so its error waits until that is known.
  private func compile(_ answer: [SourceFile], in folder: URL) throws -> (
    CheckProgram.Build, Swift.Result<ExplorerProgram?, any Error>
  ) {
    let program = try CheckProgram(
      module: exercise.module, answer: answer, stubs: exercise.stubs, checks: exercise.checkFiles,
      tests: exercise.checks.map { ($0.suite, $0.method) }, compiler: compiler)
    let explored = Locked<Swift.Result<ExplorerProgram?, any Error>>(.success(nil))
    let builds = try [true, false].parallelMap(width: 2) { isReal -> CheckProgram.Build? in
      if isReal { return try program.build(by: route, in: folder / "real", run: run) }
      explored.value = Swift.Result {
        try ExploredVerdicts.program(
          of: answer, for: exercise, compiler: compiler, in: folder / "explored", run: run)
      }
      return nil
    }
    return (builds.compactMap { $0 }[0], explored.value)
  }

  private func runOnRealThreads(
    _ checks: [Check], by command: @escaping @Sendable (CheckProgram.Test) -> Command,
    after explored: ExploredVerdicts, requests: RequestedExplorations, canKill: Bool
  ) throws -> Result {
    // An answer with a known fault may pass or fail there by luck, so the explorer's word stands.
    let isFaulty = explored.verdicts.values.contains { $0.status != .passed }
    let checks = checks.filter { !isFaulty || explored.verdicts[$0.title] == nil }
    // All at once: a check that hangs is asleep, and no deadline depends on the machine's load.
    let runs = try checks.parallelMap(width: 12) { check in
      let token = UUID().uuidString
      var command = command((check.suite, check.method))
      command.environment["COURSE_REPORT"] = "3"
      command.input = token
      command.limits = .check
      command.runsAnswer = true
      let completion = try command.runWithRetry(by: run)
      var diagnosis = Diagnosis(completion, token: token, of: exercise)
      if var report = diagnosis.report {
        try requests.complete(&report)
        diagnosis.report = report
      }
      return (verdict: diagnosis.verdict(on: check), wasStopped: completion.wasStopped)
    }
    let stopped = zip(checks, runs).filter(\.1.wasStopped).map(\.0)
    var coverage = explored.coverage
    coverage.add(requests.coverage.value)
    // An answer that kills itself does so on real threads too, unless it means to avoid a mark.
    guard !coverage.wasKilled || !stopped.isEmpty || canKill else {
      throw CourseError(
        "The system killed the explorer twice. It may be short of memory.", isTemporary: true)
    }
    // Of two passes, the explorer's is reported: what it prints doesn't depend on luck.
    let real = runs.map(\.verdict).filter {
      $0.status != .passed || explored.verdicts[$0.name] == nil
    }
    let results = real + explored.verdicts.values
    return Result(
      verdict: Verdict(exercise, results: results, coverage: coverage),
      wasStopped: !stopped.isEmpty,
      stoppedChecks: stopped)
  }

  private func result(_ failure: Completion, saying message: String) -> Result {
    let verdict = Verdict(exercise, notRun: .compileError, message: message)
    return Result(verdict: verdict, wasStopped: !failure.blamesSource)
  }
}
