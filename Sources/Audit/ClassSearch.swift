import Basics
import Exploring
import Schedules
import Toolchain

/// Explores an audit's program, one phase after another.
struct ClassSearch {
  /// What a class's other scenarios can still show after an observer has deadlocked.
  private static let hiddenByDeadlock: Set<Fault> = [
    .cancelFinishes, .cancelledNeverFinishes, .worksAfterCancel, .cancelNotForwarded,
    .ignoresDependencies, .unguardedState, .executingAfterMain, .callsSuperStart,
  ]
  /// Anything else may come from the made-up values that the work was given.
  private static let shownByOwnWork: Set<Fault> = [
    .neverFinishes, .cancelledNeverFinishes, .unguardedState, .resumedTwice, .finishesEarly,
  ]

  /// The counts and the obstacle. Its findings are empty.
  private(set) var tally = Report(preemptions: Budget.object.preemptions)
  private(set) var findings: [(found: LocatedFinding, phase: AuditPhase?)] = []
  /// What went wrong in the plainest use of the class.
  private(set) var doubt: LocatedFinding?
  /// What kept its own work from being run to the end.
  private(set) var ownWorkObstacle: Obstacle?
  private(set) var ownWorkStop: LocatedFinding?
  private let program: ExploredProgram

  init(of program: ExploredProgram, hasOwnWork: Bool, hasHooks: Bool) throws {
    self.program = program
    let plain = try explore(.plainUse, keeping: Set(Fault.allCases))
    doubt = plain.findings.first { [.trap, .wrongState].contains($0.fault) }
    guard tally.obstacle == nil else { return }
    try explore(.contract, keeping: Set(Fault.allCases))
    if has(.notifiesUnderLock) {
      try explore(.contractPastDeadlock, keeping: Self.hiddenByDeadlock)
    }
    guard tally.obstacle == nil, doubt == nil else { return }
    if hasHooks {
      try explore(.hooks, keeping: [.neverFinishes])
      tally.obstacle = nil
    }
    guard hasOwnWork else { return }
    do {
      let own = try explore(.ownWork, within: .busyObject, keeping: Self.shownByOwnWork)
      ownWorkObstacle = tally.obstacle.take()
      ownWorkStop = own.findings.first(where: \.fault.isSymptom)
    } catch let crash as ExploredProgram.Crash where crash.completion.ending == .outOfMemory {
      // Made-up values can keep it going for ever, as when they ask for one retry after another.
      ownWorkObstacle = Obstacle(.outOfMemory)
    }
  }

  /// What one schedule shows, in place of all that the search has found.
  func replaying(_ schedule: Schedule) throws -> ClassSearch {
    let report = try program.runFully(Request(.replay(schedule)))
    let phase = findings.first { $0.found.replay.scenario == schedule.scenario }?.phase
    var replay = self
    replay.tally = Report(preemptions: tally.preemptions)
    replay.tally.count(report.report)
    replay.findings = report.findings.map { ($0, phase) }
    replay.ownWorkObstacle = nil
    replay.ownWorkStop = nil
    return replay
  }

  private func has(_ fault: Fault) -> Bool { findings.contains { $0.found.fault == fault } }

  @discardableResult
  private mutating func explore(
    _ phase: AuditPhase, within budget: Budget = .object, keeping faults: Set<Fault>
  ) throws -> LocatedReport {
    let report = try program.run(Request(.search(budget), entry: phase.rawValue))
    tally.count(report.report)
    let new = report.findings.filter { faults.contains($0.fault) && !has($0.fault) }
    findings += new.map { ($0, phase) }
    return report
  }
}

extension Compiler {
  /// The audit's side of its program, for `code` to call.
  func auditDriver(_ code: String) throws -> ExploredBuild.Driver {
    let plan = try SourceFile(root / "Sources/Audit/AuditPlan.swift")
    let files = try sources(in: "Audit/Resources/Scenarios") + [plan]
    var driver = ExploredBuild.Driver(code)
    driver.support = SupportModule(
      name: "AuditScenarios", sources: files, exploredSources: files,
      dependencies: try modules(importedBy: files), identity: identity)
    return driver
  }
}
