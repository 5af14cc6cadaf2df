import Basics
import Schedules

/// Lets somebody be the scheduler. Each move runs the program again from its beginning.
package struct Stepper {
  private let program: ExploredProgram
  private let entry: String
  private let schedule: Schedule
  /// Where its recordings begin, as a `Request` says it.
  private let restsBack: Int
  /// The recording of that schedule.
  private let given: LocatedRecording
  /// Every position so far: a recording, and the frame at which it stands.
  private var history: [(run: LocatedRecording, frame: Int)]

  /// - Parameter schedule: A finding's. Nil for the usual one.
  package init(_ program: ExploredProgram, entry: String = "", schedule: Schedule?) throws {
    self.program = program
    self.entry = entry
    self.schedule = schedule ?? Schedule()
    (given, restsBack) = try program.recordFromUsersCode(self.schedule, entry: entry)
    history = [(given, given.firstChoice(from: 0))]
  }

  package var files: [SourceFile] { program.files }
  package var hasFailingSchedule: Bool { given.finding != nil }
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
      ? run : program.record(schedule, entry: entry, choices: choices, restsBack: restsBack)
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

extension ExploredProgram {
  /// A check may notice a fault long after the user's code has run, so this goes back until that
  /// code is seen. Code that shares nothing never is.
  fileprivate func recordFromUsersCode(_ schedule: Schedule, entry: String) throws
    -> (run: LocatedRecording, restsBack: Int)
  {
    // In the usual order, a script fails just after a rest, and has nothing to show from there on.
    let least = schedule.isUsual ? 1 : 0
    let shortest = try record(schedule, entry: entry, choices: nil, restsBack: least)
    var (run, restsBack) = (shortest, least)
    while !run.showsUsersCode {
      guard run.recording.skipsOpening, !run.recording.isCut else { return (shortest, least) }
      // The steps grow, so that a long script doesn't cost a run for each of its rests.
      restsBack += 1 + restsBack / 4
      run = try record(schedule, entry: entry, choices: nil, restsBack: restsBack)
    }
    return (run, restsBack)
  }

  fileprivate func record(_ schedule: Schedule, entry: String, choices: [Int]?, restsBack: Int)
    throws -> LocatedRecording
  {
    let request = Request(.record(schedule, choices: choices, restsBack: restsBack), entry: entry)
    let report = try runFully(request)
    guard let recording = report.recording else {
      throw CourseError("That schedule doesn't fit this program.")
    }
    return LocatedRecording(recording, map: report.map)
  }
}

extension SourceFile {
  /// Without the empty lines at its end.
  package var shownLines: [String] {
    let lines = text.lines
    return lines.dropLast(lines.reversed().prefix(while: \.isEmpty).count)
  }
}
