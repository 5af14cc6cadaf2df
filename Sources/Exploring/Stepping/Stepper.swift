import Basics
import Schedules

/// Lets somebody be the scheduler. Each move runs the program again from its beginning.
package struct Stepper {
  private let source: RecordedSchedule
  private var given: LocatedRecording { source.recording }
  /// Every position so far: a recording, and the frame at which it stands.
  private var history: [(run: LocatedRecording, frame: Int)]

  /// - Parameter schedule: A finding's. Nil for the usual one.
  package init(_ program: ExploredProgram, entry: String = "", schedule: Schedule?) throws {
    self.init(try RecordedSchedule(schedule ?? Schedule(), of: program, entry: entry))
  }

  private init(_ source: RecordedSchedule) {
    self.source = source
    history = [(source.recording, source.recording.firstChoice(from: 0))]
  }

  package var files: [SourceFile] { source.program.files }
  package var hasFailingSchedule: Bool { given.finding != nil }
  /// Whether there is no order to find, because the usual one fails.
  package var failsInUsualOrder: Bool { hasFailingSchedule && source.schedule.isUsual }
  /// Whether it stands at its first moment, and the run began before that.
  package var hasEarlierSteps: Bool { history.count == 1 && given.skipsOpening }
  private var position: (run: LocatedRecording, frame: Int) { history[history.count - 1] }

  package var moment: Moment {
    Moment(position.frame, of: position.run, after: history.dropLast().last?.frame)
  }

  /// Returns false if no thread with that key can run.
  package mutating func run(key: Int) throws -> Bool {
    let (run, frame) = position
    guard let thread = moment.threads.first(where: { $0.key == key }), thread.canRun
    else { return false }
    let choices = run.choices(before: frame) + [thread.id]
    let next =
      try run.hasWholeMove(of: thread.id, from: frame)
      ? run : source.record(choices: choices)
    guard frame < next.frames.count else { return false }
    history.append((next, next.endOfMove(from: frame)))
    return true
  }

  /// Makes the next move of the given schedule, from the start if the player has left it.
  /// Returns false at its end.
  package mutating func followSchedule() -> Bool {
    let (run, frame) = position
    if run.choices(before: frame) != given.choices(before: frame) { restart() }
    guard position.frame < given.frames.count else { return false }
    history.append((given, given.endOfMove(from: position.frame)))
    return true
  }

  package mutating func undo() { if history.count > 1 { history.removeLast() } }
  package mutating func restart() { history.removeLast(history.count - 1) }

  /// The same schedule from an earlier moment, if more of it can be shown.
  package func earlier() throws -> Stepper? { try source.earlier().map(Stepper.init) }

  /// Every moment of the given schedule, with the id of the thread that goes on from it.
  package var wholeSchedule: [(moment: Moment, mover: Int?)] {
    var copy = self
    copy.restart()
    var moments: [(moment: Moment, mover: Int?)] = []
    repeat {
      moments.append((copy.moment, given.frames.dropFirst(copy.position.frame).first?.chosen))
    } while copy.followSchedule()
    return moments
  }

  /// What goes wrong in the given schedule.
  var finding: LocatedFinding? { given.finding }
}

extension SourceFile {
  /// Without the empty lines at its end.
  package var shownLines: [String] {
    let lines = text.lines
    return lines.dropLast(lines.reversed().prefix(while: \.isEmpty).count)
  }
}
