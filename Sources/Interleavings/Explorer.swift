import Foundation
import Schedules

// Whoever writes a scenario needs these too.
@_exported import enum Schedules.Fault
@_exported import struct Schedules.Finding
@_exported import struct Schedules.Report

/// Runs scenarios under many schedules: first in order, and then at random if some are left.
public struct Explorer: Sendable {
  private let budget: Budget
  private let allowed: Set<Fault>

  /// One exploration at a time, because the stand-ins find their run through a global.
  private static let turn = NSLock()

  /// Tries every schedule with at most so many pre-emptions. A pre-emption stops a thread that
  /// could have gone on. Switching away from a thread that waits, or has ended, is free.
  ///
  /// `limit` is the most schedules to try for one scenario. The report says if it was reached.
  public init(preemptions: Int = 2, limit: Int = 20_000) {
    self.init(Budget(preemptions: preemptions, inOrder: limit))
  }

  package init(_ budget: Budget, allowing allowed: Set<Fault> = []) {
    self.budget = budget
    self.allowed = allowed
  }

  /// Reports each fault once, with the shortest schedule of the first scenario that shows it.
  public func explore(_ scenarios: [Scenario]) -> Report {
    explore(scenarios, numberedFrom: 0)
  }

  /// - Parameter first: The number that replay tokens give the first of them.
  package func explore(_ scenarios: [Scenario], numberedFrom first: Int) -> Report {
    Self.turn.lock()
    defer { Self.turn.unlock() }
    var report = Report(preemptions: budget.preemptions)
    for (index, scenario) in scenarios.enumerated() where report.obstacle == nil {
      Self.send(.began(scenario: scenario.title))
      let found = Search(of: scenario, number: first + index, budget: budget, allowing: allowed)
        .perform()
      report.count(found)
      if index == 0 { report.output = found.output }
      report.findings += found.findings.filter { new in
        !report.findings.contains { $0.saysAsMuch(as: new) }
      }
    }
    return report
  }

  /// Runs a scenario under its usual schedule, for what its body does.
  package static func runOnce(_ scenario: Scenario) {
    _ = Run(scenario, schedule: Schedule(), strategy: Replay([]))
  }
}

extension Finding {
  fileprivate func saysAsMuch(as other: Finding) -> Bool {
    fault == other.fault && (severity == .fault || other.severity == .advice)
  }
}
