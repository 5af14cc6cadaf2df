import Basics
import Exploring
import Foundation
import Schedules
import Toolchain

/// The part of an examination that runs each check under many schedules.
extension Examination {
  private typealias Explored = (report: LocatedReport?, summary: ExplorationSummary)

  /// Nil if there is nothing to explore, or the explorer doesn't work.
  func buildForExplorer(_ answer: [SourceFile], in folder: URL) throws -> ExploredBuild? {
    let all = exercise.checks.filter(\.isExplored)
    guard !all.isEmpty, try compiler.explorerProblem() == nil else { return nil }
    let entries = all.map { "\"\($0.name)\": { try \($0.suite)().\($0.method)() }," }
    let lines = ["import CheckKit", "ExploredChecks.main(["] + entries + ["])"]
    var driver = ExploredBuild.Driver(lines.joined(separator: "\n"))
    driver.files = exercise.exploredFiles
    driver.language = .swift6
    driver.countsLoops = true
    driver.module = exercise.paths.module
    driver.imports = try compiler.modules(importedBy: exercise.stubs + exercise.exploredFiles)
    return try ExploredBuild(of: answer, driver: driver, compiler: compiler, in: folder, run: run)
  }

  /// - Returns: The verdicts by title. A check that could not be explored has none.
  func explore(in build: ExploredBuild?) throws -> ([String: CheckVerdict], ExplorationSummary) {
    let checks = checks.filter { explores && $0.isExplored }
    let width = ProcessInfo.processInfo.activeProcessorCount
    let results = try checks.parallelMap(width: width) { try explore($0, in: build) }
    let charged = Self.charged(among: Self.findingsByRule(in: results.map(\.report)))
    // On real threads, a thread that spins would keep each check until its watchdog gives up.
    let spins = results.contains { $0.report?.storyObstacle?.cause == .spinningThread }
    var summary = ExplorationSummary()
    var verdicts: [String: CheckVerdict] = [:]
    for (index, check) in checks.enumerated() {
      summary.add(results[index].summary)
      guard let report = results[index].report else { continue }
      // Beside a fault, that is only its echo. Without one, the answer must not pass unseen.
      if let obstacle = report.storyObstacle, charged.allSatisfy({ $0 == nil }) {
        summary.add(ExplorationSummary(gap: obstacle.description))
        continue
      }
      // Real threads play no stories.
      if report.findings.allSatisfy({ $0.story != nil }), charged[index] == nil, !spins {
        summary.spotless.insert(check.title)
      }
      let passed = CheckVerdict(
        name: check.title, status: .passed, output: report.output.cappedOutput)
      verdicts[check.title] =
        charged[index].map { CheckVerdict($0, on: check, of: exercise) } ?? passed
    }
    return (verdicts, summary)
  }

  private func explore(_ check: Check, in build: ExploredBuild?) throws -> Explored {
    guard let build else {
      let gap = "the explorer doesn't work on this machine. Run: swift run course doctor"
      return (nil, ExplorationSummary(gap: gap, isInDoubt: true))
    }
    if let reason = build.reasonNotBuilt { return (nil, ExplorationSummary(gap: reason)) }
    do {
      let report = try build.program.run(Request(.search(.scripted), entry: check.name), by: run)
      let hasResult = report.obstacle == nil || !report.findings.isEmpty
      let summary = ExplorationSummary(
        schedules: report.schedules, gap: report.obstacle?.description)
      return (hasResult ? report : nil, summary)
    } catch let crash as ExploredProgram.Crash {
      let reason = crash.reason.replacing(pattern: #"\.$"#, with: "")
      let summary = ExplorationSummary(
        gap: "your code ended the explorer's program (\(reason))",
        isInDoubt: crash.completion.wasStopped, wasKilled: crash.completion.wasSignalledToEnd)
      return (nil, summary)
    }
  }

  /// A story may break the rule of an earlier check, whose own stories have missed that.
  private static func findingsByRule(in reports: [LocatedReport?]) -> [LocatedFinding?] {
    var findings = reports.map { $0?.findings.first }
    for (index, finding) in findings.enumerated() {
      guard let finding, let rule = finding.story?.rule,
        let owner = reports.firstIndex(where: { $0?.storyScenarios[rule] != nil }), owner != index,
        let scenario = reports[owner]?.storyScenarios[rule]
      else { continue }
      findings[index] = nil
      if findings[owner]?.severity != .fault {
        findings[owner] = finding.moved(toScenario: scenario)
      }
    }
    return findings
  }

  /// Every check may meet the same race. It costs one of them, and whatever a check met only by the
  /// way costs nothing if another check names a fault.
  private static func charged(among findings: [LocatedFinding?]) -> [LocatedFinding?] {
    let hasFault = findings.contains { $0?.severity == .fault }
    let firstAdvice = findings.firstIndex { $0?.severity == .advice }
    var races: Set<Place> = []
    return findings.enumerated().map { index, finding in
      if finding?.severity == .advice { return !hasFault && index == firstAdvice ? finding : nil }
      guard finding?.fault == .dataRace, let place = finding?.place else { return finding }
      return races.insert(place).inserted ? finding : nil
    }
  }
}
