import Basics
import Foundation
import Schedules

/// What the explorer found in somebody's own program. Encoded, it is `course explore --json`.
package struct ProgramExploration: Encodable, Sendable {
  /// Something that the program uses and that was not checked, with its line if that is known.
  package struct Unchecked: Encodable, Hashable, Sendable {
    package let message: String
    package let file: String?
    package let line: Int?
  }

  package let report: LocatedReport
  package let unchecked: [Unchecked]
  private let isReplay: Bool

  /// - Throws: Whenever the program could not be explored, with the line and the cause.
  package init(
    of program: ExploredProgram, entry: String = "scenario",
    request: Request = Request(.search(.program))
  ) throws {
    if case .replay = request.action { isReplay = true } else { isReplay = false }
    let report = try program.runFully(request)
    self.report = report
    let uses = report.unchecked + UncheckedSearch(program, entry: entry).uses
    let located = uses.map { (kind: $0.kind, line: report.map.line(of: $0.site)) }
    // The course's library has no lines, and a use there is listed only if it is the only one.
    let withLine = Set(located.filter { $0.line != nil }.map(\.kind))
    let all = located.filter { $0.line != nil || !withLine.contains($0.kind) }.map { kind, line in
      Unchecked(
        message: kind.sentence, file: line.map { program.files[$0.file].name }, line: line?.number)
    }
    unchecked = Set(all).sorted {
      ($0.file ?? "", $0.line ?? 0, $0.message) < ($1.file ?? "", $1.line ?? 0, $1.message)
    }
  }

  /// Whether no other order can differ.
  package var isExhaustive: Bool { report.isExhaustive && unchecked.isEmpty }

  package var text: String {
    let blocks = report.findings.map { finding -> [String] in
      let printed = finding.output.isEmpty ? [] : ["", "It printed:"] + finding.output.asOutput
      let body =
        finding.lines + printed + [
          "", "To see this schedule again, add: --replay \(finding.replay.token)",
        ]
      return ["✗ \(finding.fault.rawValue)"] + body.map { $0.isEmpty ? "" : "    \($0)" }
    }
    return (blocks + [tally.wrapped(to: 80), uncheckedLines]).filter { !$0.isEmpty }
      .map { $0.joined(separator: "\n") }.joined(separator: "\n\n")
  }

  /// Each sentence once, with its lines.
  private var uncheckedLines: [String] {
    guard !unchecked.isEmpty else { return [] }
    var seen: Set<String> = []
    let items = unchecked.map(\.message).filter { seen.insert($0).inserted }.flatMap { message in
      let places = unchecked.filter { $0.message == message }.compactMap { use in
        use.file.map { "\($0):\(use.line ?? 0)" }
      }
      let more = places.count > 5 ? " and \(places.count - 5) more" : ""
      let list = places.isEmpty ? "" : " (\(places.prefix(5).joined(separator: ", "))\(more))"
      let lines = Terminal.harmless(message + list).wrapped(to: 76)
      return lines.enumerated().map { ($0 == 0 ? "  - " : "    ") + $1 }
    }
    return ["Not checked:"] + items
  }

  private var tally: String {
    let count = report.schedules.counting("schedule")
    if !report.findings.isEmpty {
      return isReplay ? "Replayed one schedule." : "Found after \(count). The search stopped there."
    } else if isReplay {
      return "Nothing went wrong in that schedule. A token fits only the code that it came from."
    }
    let allowed = report.allowed.map(\.rawValue).sorted().joined(separator: ", ")
    guard allowed.isEmpty else { return "Found only what you allow in \(count): \(allowed)." }
    let doubt = unchecked.isEmpty ? "More are possible." : "Not everything was checked."
    return "Nothing went wrong in \(count). \(isExhaustive ? "No other order can differ." : doubt)"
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
      let unchecked: [Unchecked]
      let allowed: [String]
    }
    let entries = report.findings.map { finding in
      Entry(
        id: finding.fault.rawValue, message: finding.message, replay: finding.replay.token,
        schedule: finding.table)
    }
    try Document(
      schedules: report.schedules, exhaustive: isExhaustive, findings: entries,
      unchecked: unchecked, allowed: report.allowed.map(\.rawValue).sorted()
    )
    .encode(to: encoder)
  }
}
