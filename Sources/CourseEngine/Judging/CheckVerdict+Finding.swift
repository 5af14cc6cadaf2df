import Basics
import Exploring
import Schedules

/// Puts into words what the explorer found in a check.
extension CheckVerdict {
  init(_ finding: LocatedFinding, on check: Check, of exercise: Exercise) {
    var seen = finding.message
    if case .trap(let reason, _) = finding.observation {
      let place = finding.place.map { "\(exercise.paths.answer)/\($0)" }
      seen = Observation.sentence("Your code crashed", at: place, because: reason)
    }
    let event = finding.scenario.isEmpty ? "" : "\(finding.scenario). "
    var lines =
      Self.numbered(finding.story?.sentences ?? []) + [Terminal.harmless(event + seen)]
      + Self.table(of: finding)
    if finding.story == nil, let timeline = finding.timeline {
      lines += ["", timeline.text(for: Terminal(width: ScheduleTable.width, usesColour: false))]
    }
    self.init(
      name: check.title, status: Status(finding.fault),
      message: String(lines.joined(separator: "\n").prefix(8000)),
      output: finding.output.cappedOutput)
    replay = finding.replay
  }

  private static func numbered(_ story: [String]) -> [String] {
    guard !story.isEmpty else { return [] }
    let lines = story.enumerated().flatMap { index, sentence in
      let wrapped = Terminal.harmless(sentence).wrapped(to: ScheduleTable.width - 6)
      return wrapped.enumerated().map { ($0 == 0 ? "  \(index + 1). " : "     ") + $1 }
    }
    let shown = lines.count > 24 ? lines.prefix(8) + ["  …"] + lines.suffix(15) : lines[...]
    return ["The check did this:"] + shown
  }

  /// Nothing, if the check's own sentence has told the whole story.
  private static func table(of finding: LocatedFinding) -> [String] {
    let table = finding.table
    let isUsual = finding.replay.isUsual
    let addsSomething = !isUsual || finding.place != nil || !finding.scenario.isEmpty
    guard !table.isEmpty, addsSomething else { return [] }
    let heading = isUsual ? [""] : ["", "It happens in this order:"]
    guard table.count > 44 else { return heading + table }
    return heading + table.prefix(2) + ["…"] + table.suffix(40)
  }
}

extension CheckVerdict.Status {
  fileprivate init(_ fault: Fault) {
    switch fault {
    case .trap, .resumedTwice: self = .crashed
    case .deadlock, .neverEnds: self = .timedOut
    default: self = .failed
    }
  }
}
