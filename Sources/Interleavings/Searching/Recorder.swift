import Schedules

/// Makes the choices that it is given, and takes a picture before each.
final class Recorder: Strategy {
  private var recording = Recording()
  /// In all its frames together.
  private var threadCount: Int = 0
  private let values = ValueWatch()
  private let choices: [Int]
  /// How many choices lead to the first frame.
  private let start: Int
  /// The thread to stay with after those, for as long as it can run.
  private var favourite: Int?

  /// Records `schedule`. With `choices`, it keeps only the opening of that, and then follows them.
  static func report(
    on scenario: Scenario, under schedule: Schedule, choices: [Int]?, restsBack: Int
  ) -> Report {
    // The search took fewer steps than a recording does. This run says which they come to.
    let original = Run(
      scenario, schedule: schedule, strategy: Replay(schedule.turns), detail: .steps(total: 0))
    let all = original.log.smallSteps
    let start = max(0, (original.log.rests.dropLast(restsBack).last ?? 0) - 1)
    let recorder = Recorder(
      choices: choices.map { all.prefix(start) + $0 } ?? all, start: start, then: choices?.last)
    var unheld = schedule
    unheld.heldAccess = nil
    Hooks.values = recorder.values
    defer { Hooks.values = nil }
    let run = Run(
      scenario, schedule: unheld, strategy: recorder, detail: .recording,
      onChoice: recorder.takePicture)

    var recording = recorder.recording
    recording.objects = recorder.values.objects(in: run)
    let wanted = original.faults.seen.last?.fault
    if let seen = run.faults.seen.first(where: { $0.fault == wanted }) ?? run.faults.seen.first {
      recording.finding = seen.finding(in: run, replay: schedule)
      let count = max(0, seen.transitions - start)
      if let next = recording.frames.dropFirst(count).first {
        recording.objects = next.objects
        // What was cut comes after the fault.
        recording.isCut = false
      }
      recording.frames = Array(recording.frames.prefix(count))
    }
    recording.skipsOpening = start > 0
    recording.events = run.log.events
    recording.notes = run.log.notes
    recording.output = run.log.output
    var report = Report()
    report.recording = recording
    report.obstacle = run.faults.obstacle
    return report
  }

  private init(choices: [Int], start: Int, then favourite: Int?) {
    self.choices = choices
    self.start = min(start, choices.count)
    self.favourite = favourite
  }

  func choose(among options: [Candidate], usual: Int, after trace: Trace) -> Choice {
    let isGiven = trace.steps < choices.count
    let wanted = isGiven ? choices[trace.steps] : favourite
    let chosen = options.first { $0.index == wanted }?.index ?? usual
    if !isGiven, chosen != favourite { favourite = nil }
    return Choice(thread: chosen)
  }

  private func takePicture(chosen: Int, options: [Candidate], of run: Run) {
    guard run.scheduler.trace.steps >= start else { return }
    let limits = RunLimits()
    recording.isCut =
      recording.frames.count >= limits.frames || threadCount >= limits.threadsInFrames
    guard !recording.isCut else { return }
    let threads = run.scheduler.live.compactMap { thread in
      Self.picture(of: thread, canRun: options.contains { $0.index == thread.index })
    }
    threadCount += threads.count
    let log = run.log
    let counts = Recording.Counts(
      events: log.events.count, notes: log.notes.count, outputBytes: log.output.utf8.count)
    recording.frames.append(
      Recording.Frame(
        threads: threads, chosen: chosen, counts: counts, objects: values.objects(in: run)))
  }

  private static func picture(of thread: VirtualThread, canRun: Bool) -> Recording.Thread? {
    let waitsForOthers = thread.wait?.isForOthers == true
    guard canRun || !waitsForOthers else { return nil }
    var picture = Recording.Thread(id: thread.index, name: thread.name, site: thread.trail.position)
    picture.hasBegun = thread.activity.hasBegun
    picture.canRun = canRun
    if thread.activity.isTimingOut, !waitsForOthers { picture.waitsFor = thread.wait?.subject }
    picture.locks = thread.trail.locks.map(\.site)
    if let queue = thread.context.queues.last(where: { !$0.isGlobal }) {
      picture.isolation = queue.isActor ? .actor : .queue(label: queue.label)
    }
    return picture
  }
}
