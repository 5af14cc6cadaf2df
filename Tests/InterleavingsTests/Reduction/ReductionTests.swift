import Foundation
import Schedules
import XCTest

@testable import Interleavings

/// Skipping the orders that can't differ must lose no outcome, and add none.
final class ReductionTests: XCTestCase {
  /// The long mode: COURSE_PROGRAMS=10000 swift test --filter ReductionTests
  private let count =
    ProcessInfo.processInfo.environment["COURSE_PROGRAMS"].flatMap { Int($0) } ?? 150

  func testTheSearchReachesExactlyTheOutcomesOfEveryOrder() {
    var (compared, withSeveral, withHang) = (0, 0, 0)
    var seed = 0
    while compared < count {
      seed += 1
      let program = SmallProgram(seed: seed)
      // The few that have more orders would take most of the time.
      guard let found = outcomes(of: program, within: 1_000) else { continue }
      let expected = program.everyOutcome
      XCTAssertTrue(
        found.outcomes == expected,
        "Seed \(seed): \(program.bodies)\nMissed: \(Array(expected.subtracting(found.outcomes).prefix(1)))"
          + "\nImpossible: \(Array(found.outcomes.subtracting(expected).prefix(1)))")
      compared += 1
      if expected.count > 1 { withSeveral += 1 }
      if found.hangs { withHang += 1 }
    }
    XCTAssertGreaterThan(compared * 10, seed * 9)
    XCTAssertGreaterThan(withSeveral * 2, compared)
    XCTAssertGreaterThan(withHang * 10, compared)
  }

  /// Nil if the search doesn't end within `limit` schedules.
  private func outcomes(of program: SmallProgram, within limit: Int) -> (
    outcomes: Set<SmallProgram.Outcome>, hangs: Bool
  )? {
    var runs: [SmallProgramRun] = []
    let scenario = Scenario("A small program") { run in
      let shared = SmallProgramRun(program)
      runs.append(shared)
      for thread in 0..<program.threads { run.thread("thread") { shared.perform(thread) } }
    }
    let explorer = Explorer(Budget(preemptions: nil, inOrder: limit), allowing: [.deadlock])
    let report = explorer.explore([scenario])
    XCTAssertEqual(report.findings.map(\.message), [], "\(program.bodies)")
    return report.isComplete ? (Set(runs.map(\.outcome)), !report.allowed.isEmpty) : nil
  }
}
