import Basics

/// What an explored program found, as it reports it.
package struct ExplorerReport: Decodable, Sendable {
  package struct Event: Decodable, Sendable {
    let lane: String
    let kind: Timeline.Kind
    let step: Int
  }

  package struct Finding: Decodable, Sendable {
    /// The id of the fault, such as `unguarded-state`.
    package let id: String
    /// `fault` or `advice`.
    package let severity: String
    /// Whether it ends a run, so that it may hide other faults.
    package let isSymptom: Bool
    /// What was done.
    package let scenario: String
    /// What was seen.
    package internal(set) var message: String
    /// What it would do in an app.
    package let consequence: String
    package let lesson: String
    /// Makes the program run this schedule again.
    package let replay: String
    /// What the code printed in that schedule.
    package let output: String
    let steps: [ScheduleStep]
    var events: [Event]
    /// The steps, as the lines of a table.
    package internal(set) var schedule: [String]?
    /// The file and line of the last step that is to blame.
    package internal(set) var place: String?

    /// The same, with the file's index among those given.
    package var location: (file: Int, line: Int)? { source.map { ($0.file, $0.number) } }
    var source: Film.Line?
    /// For an audit: whether the class was doing its own work, and not the test work.
    package let isInOwnWork: Bool

    package var wasStarted: Bool { steps.contains { $0.text == "start()" } }
    package var hasWorkBegun: Bool { events.contains { $0.lane == "its work" } }

    /// Whether it shows even if no thread is ever interrupted.
    package var needsNoSwitch: Bool { !replay.matches("[da]") }

    /// The end of the run, with the rows in which something happened last.
    package var timeline: Timeline? {
      var lanes: [String] = []
      for event in events.reversed() where !lanes.contains(event.lane) { lanes.append(event.lane) }
      let shown = events.filter { lanes.prefix(7).contains($0.lane) }
      // One thread's turns alone would say nothing that the schedule doesn't.
      let isBare =
        lanes.count < 2 && shown.allSatisfy { [.workBegan, .workPaused].contains($0.kind) }
      return isBare ? nil : Timeline(inOrder: shown.map { ($0.lane, $0.kind) })
    }

    package var lines: [String] {
      let text = Terminal.harmless("\(scenario). \(message)").replacing(pattern: "\n", with: " ")
      return text.wrapped(to: ScheduleTable.width) + [""] + (schedule ?? [])
    }
  }

  package internal(set) var findings: [Finding]
  /// How much was tried, as in "84 schedules, with up to 2 pre-emptions".
  package let coverage: String
  package let schedules: Int
  /// Whether no schedule is left that could give another result.
  package let isExhaustive: Bool
  /// Why the code could not be explored, in words that follow "because".
  package internal(set) var obstacle: String?
  let obstacleCallers: [UInt]
  /// What a check's first schedule printed.
  package let output: String
  var film: Film?
  /// For an audit: what went wrong in the plainest use of the class.
  package internal(set) var doubt: Finding?
  /// Why its own work could not be run to the end, in words that follow "because".
  package let ownWorkProblem: String?
  package let faultIDs: [String]
}
