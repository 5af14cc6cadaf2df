import Interleavings

/// What an audit found, and what it assumed.
public struct AuditReport: Encodable, Sendable {
  public let className: String
  public let work: String
  public let ending: String
  let report: Report

  /// Faults first.
  public var findings: [Finding] {
    report.findings.filter { $0.severity == .fault }
      + report.findings.filter { $0.severity != .fault }
  }

  public var hasFaults: Bool { findings.contains { $0.severity == .fault } }

  public var text: String {
    let faults = findings.count { $0.severity == .fault }
    let advice = findings.count - faults
    let head = "\(className): put test work in place of \(work), and ended it with \(ending)"
    let tally =
      "\(faults == 0 ? "No" : "\(faults)") fault\(faults == 1 ? "" : "s")"
      + (advice == 0 ? "" : " and \(advice) piece\(advice == 1 ? "" : "s") of advice")
      + " in \(report.coverage)."
    let isCutShort = findings.contains {
      [.deadlock, .notifiesUnderLock, .trap].contains($0.fault)
    }
    let caveat =
      isCutShort ? " A hang or a trap can hide other faults: audit again once it is mended." : ""
    let blocks = [head.wrapped(to: 80)] + findings.map(lines) + [(tally + caveat).wrapped(to: 80)]
    return blocks.map { $0.joined(separator: "\n") }.joined(separator: "\n\n")
  }

  public func encode(to encoder: any Encoder) throws {
    struct Entry: Encodable {
      let id: Fault
      let severity: Severity
      let message: String
      let lesson: String
      let schedule: [String]
    }
    struct Document: Encodable {
      let version: Int = 1
      let findings: [Entry]
    }
    let entries = findings.map {
      Entry(
        id: $0.fault, severity: $0.severity,
        message: "\($0.scenario). \($0.message) In an app: \($0.fault.consequence)",
        lesson: $0.fault.lesson, schedule: $0.schedule)
    }
    try Document(findings: entries).encode(to: encoder)
  }

  private func lines(of finding: Finding) -> [String] {
    let fault = finding.fault
    let body =
      finding.description.components(separatedBy: "\n") + [""]
      + "In an app: \(fault.consequence)".wrapped(to: 74)
      + ["Read Lessons/Lesson\(fault.lesson)/README.md"]
    return ["\(finding.severity == .fault ? "✗ fault" : "! advice"): \(fault.rawValue)"]
      + body.map { $0.isEmpty ? "" : "    \($0)" }
  }
}
