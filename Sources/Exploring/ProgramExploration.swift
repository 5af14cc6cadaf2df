import Basics
import Foundation
import Schedules

/// What the explorer found in somebody's own program. Encoded, it is `course explore --json`.
package struct ProgramExploration: Encodable, Sendable {
  package let report: LocatedReport
  private let isReplay: Bool

  /// Runs the program under many schedules, or under the one that `replay` names.
  /// - Throws: Whenever the program could not be explored, with the line and the cause.
  package init(of program: ExploredProgram, replay: String? = nil) throws {
    isReplay = replay != nil
    let action: Request.Action =
      try replay.map { .replay(try Schedule(typed: $0)) } ?? .search(.program)
    report = try program.runFully(Request(action))
  }

  package var text: String {
    let blocks = report.findings.map { finding -> [String] in
      let printed = finding.output.isEmpty ? [] : ["", "It printed:"] + finding.output.asOutput
      let body =
        finding.lines + printed + [
          "", "To see this schedule again, add: --replay \(finding.replay.token)",
        ]
      return ["✗ \(finding.fault.rawValue)"] + body.map { $0.isEmpty ? "" : "    \($0)" }
    }
    return (blocks + [tally.wrapped(to: 80)]).map { $0.joined(separator: "\n") }
      .joined(separator: "\n\n")
  }

  private var tally: String {
    let count = report.schedules.counting("schedule")
    if !report.findings.isEmpty {
      return isReplay ? "Replayed one schedule." : "Found after \(count). The search stopped there."
    } else if isReplay {
      return "Nothing went wrong in that schedule. A token fits only the code that it came from."
    }
    let rest = report.isExhaustive ? "No other order can differ." : "More are possible."
    return "Nothing went wrong in \(count). \(rest)"
  }

  package func encode(to encoder: any Encoder) throws {
    struct Entry: Encodable {
      let id, message, replay: String
      let schedule: [String]
    }
    struct Document: Encodable {
      let version: Int = 1
      let schedules: Int
      let exhaustive: Bool
      let findings: [Entry]
    }
    let entries = report.findings.map { finding in
      Entry(
        id: finding.fault.rawValue, message: finding.message, replay: finding.replay.token,
        schedule: finding.table)
    }
    try Document(schedules: report.schedules, exhaustive: report.isExhaustive, findings: entries)
      .encode(to: encoder)
  }
}
