import Basics
import Schedules

/// The part of a schedule that is worth stepping through.
///
/// A check calls the user's code, lets everything come to rest, and looks, often many times over.
/// A recording begins at one of those rests.
struct RecordedSchedule {
  /// A run with no more moves than this is short enough to follow from its beginning.
  private static let fewMoves: Int = 60

  let program: ExploredProgram
  let schedule: Schedule
  private let entry: String
  /// Where it begins, as a `Request` says it.
  private let restsBack: Int
  let recording: LocatedRecording

  /// A fault of order lies after the last rest before the schedule's first unusual choice. A fault
  /// in the usual order may lie anywhere, and the check may notice it much later.
  init(_ schedule: Schedule, of program: ExploredProgram, entry: String) throws {
    let shortest = try Self(schedule, of: program, entry: entry, restsBack: 0)
    if schedule.isUsual, shortest.recording.skipsOpening {
      let whole = try Self(schedule, of: program, entry: entry, restsBack: .max)
      if !whole.recording.isCut, whole.recording.moveCount <= Self.fewMoves {
        self = whole
        return
      }
    }
    self = try shortest.recording.showsUsersCode ? shortest : shortest.earlier() ?? shortest
  }

  private init(_ schedule: Schedule, of program: ExploredProgram, entry: String, restsBack: Int)
    throws
  {
    self.program = program
    self.schedule = schedule
    self.entry = entry
    self.restsBack = restsBack
    recording = try program.record(
      Request(.record(schedule, choices: nil, restsBack: restsBack), entry: entry))
  }

  /// The same schedule with more of the user's steps. Nil if there are none, or if the recording
  /// would then be cut before its end.
  func earlier() throws -> RecordedSchedule? {
    var other = self
    while other.recording.skipsOpening {
      // The steps grow, so that a long script doesn't cost a run for each of its rests.
      let restsBack = other.restsBack + 1 + other.restsBack / 4
      other = try Self(schedule, of: program, entry: entry, restsBack: restsBack)
      if other.recording.isCut { return nil }
      if other.recording.usersStepCount > recording.usersStepCount { return other }
    }
    return nil
  }

  /// The run that begins where this one does, and goes on with other threads.
  func record(choices: [Int]) throws -> LocatedRecording {
    try program.record(
      Request(.record(schedule, choices: choices, restsBack: restsBack), entry: entry))
  }
}

extension ExploredProgram {
  fileprivate func record(_ request: Request) throws -> LocatedRecording {
    let report = try runFully(request)
    guard let recording = report.recording else {
      throw CourseError("That schedule doesn't fit this program.")
    }
    return LocatedRecording(recording, map: report.map)
  }
}
