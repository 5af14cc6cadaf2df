/// A fault, and the schedule that shows it.
public struct Finding: Codable, Equatable, Sendable {
  public let fault: Fault
  public let severity: Severity
  /// What was done.
  public let scenario: String
  /// What was seen.
  public let message: String
  /// The steps, as lines of a table with one column for each thread.
  public let schedule: [String]
}

extension Finding: CustomStringConvertible {
  public var description: String {
    ("\(scenario). \(message)".wrapped(to: ScheduleTable.width) + [""] + schedule)
      .joined(separator: "\n")
  }
}

/// What an exploration found.
public struct Report: Codable, Equatable, Sendable {
  public var findings: [Finding] = []
  public internal(set) var schedules: Int = 0
  /// The bound: no schedule had more pre-emptions.
  public let preemptions: Int
  /// False if a scenario had more schedules within the bound than the explorer's limit.
  public internal(set) var isComplete: Bool = true
  /// Why the code could not be explored, in words that follow "because".
  public internal(set) var obstacle: String?

  /// How much was tried, as in "84 schedules, with up to 2 pre-emptions".
  public var coverage: String {
    "\(isComplete ? "" : "the first ")\(schedules) schedule\(schedules == 1 ? "" : "s"), "
      + "with up to \(preemptions) pre-emption\(preemptions == 1 ? "" : "s")"
  }
}

extension Report: CustomStringConvertible {
  public var description: String {
    if let obstacle { return "Not explored, because \(obstacle)." }
    if findings.isEmpty { return "Nothing went wrong in \(coverage)." }
    return findings.map(\.description).joined(separator: "\n\n")
  }
}
