import Foundation
import LessonKit

extension Scene {
  static let cancelWhileRunning = Scene("cancel() finishes: while running") { stage in
    let first = stage.lane("first").job(FinishesOnCancel.init, seconds: 0.3)
    let second = stage.lane("second").job(FinishesOnCancel.init, seconds: 0.3)
    cancel(first, named: "first", at: 0.1, on: stage)
    let timeline = run([first, second], on: stage)
    let extraTime = timeline.time(.result, "first") - timeline.time(.finished, "first")
    try stage.conclude(
      """
      \(timeline.peak(.working)) jobs worked at once, on a queue of width 1. Saying "finished" \
      didn't stop the first job's work, which continued for \(ms(extraTime)).
      """,
      given: timeline.peak(.working) == 2)
  }

  static let cancelWhileQueued = Scene("cancel() finishes: while queued") { stage in
    let trial = try CrashTrial()
    // An Objective-C exception would add a long backtrace.
    for line in trial.lines.prefix(8) { stage.print(line) }
    switch trial.ending {
    case .survived: stage.observe("survived")
    case .hung: stage.observe("hung")
    case .failed, .crashed: stage.observe("crashed")
    }
    let warningRemark =
      trial.wasWarned ? "Foundation printed a warning." : "Foundation printed no warning."
    try stage.conclude(
      """
      cancel() called finish() before the queue had started the operation. \(warningRemark) \
      \(describe(trial.ending))
      """,
      given: trial.reachedCancel)
  }

  static let neverFinishes = Scene("The fix that causes the other fault") { stage in
    let jobs: [RecordedJob] = ["first", "second", "third"].map { name in
      let lane = stage.lane(name)
      return lane.job { work in RecordedJob(in: lane, work: work) }
    }
    cancel(jobs[1], named: "second", at: 0.1, on: stage)
    let timeline = run(jobs, on: stage)
    // A queue must start a cancelled operation, but it need not count it towards its width.
    let consequence =
      jobs[2].isFinished
      ? "This queue still ran the third job, but it will never become empty."
      : "It keeps the queue's only place, so the third job will never run."
    try stage.conclude(
      """
      At \(ms(timeline.time(.started, "second"))) the queue started the second job, whose start() \
      saw isCancelled and called finish(). The job was not executing, so it did not finish. \
      \(consequence)
      """,
      given: jobs[0].isFinished, !jobs[1].isFinished, timeline.time(.started, "second").isFinite,
      timeline.time(.workBegan, "second").isInfinite)
  }

  static let everyOrder = Scene("Correct in every order") { stage in
    let after = stage.lane("after").job(Job.init, seconds: 0.15)
    let during = stage.lane("during").job(Job.init, seconds: 0.15)
    let before = stage.lane("before").job(Job.init, seconds: 0.15)
    let untouched = stage.lane("untouched").job(Job.init, seconds: 0.15)
    cancel(before, named: "before", at: 0.08, on: stage)
    cancel(after, named: "after", at: 0.2, on: stage)
    cancel(during, named: "during", at: 0.22, on: stage)
    let timeline = run([after, during, before, untouched], on: stage)

    let endOfWork = timeline.time(.result, "during")
    // Apple allows a queue to start a cancelled operation sooner than usual.
    let startRemark =
      timeline.time(.finished, "before") > endOfWork
      ? "waited for its turn" : "was started early by the queue"
    try stage.conclude(
      """
      All \(timeline.count(.finished)) finished. "during" kept its place until its work had ended. \
      "before" \(startRemark), and then finished without working.
      """,
      given: timeline.count(.finished) == 4, timeline.peak(.working) == 1,
      timeline.time(.workBegan, "before").isInfinite, timeline.count(.result) == 3,
      timeline.time(.finished, "during") > endOfWork)
  }

  static let missedCancel = Scene("A cancel that comes too soon") { stage in
    let uploads: [(name: String, operation: Operation)] = [
      ("override", RacyUpload(uploader: slowUploader(in: stage.lane("override"), on: stage))),
      ("onCancel", Upload(uploader: slowUploader(in: stage.lane("onCancel"), on: stage))),
    ]
    for (name, upload) in uploads {
      cancel(upload, named: name, at: 0.05, on: stage)
      stage.queue(width: 1).addOperation(stage.lane(name).watch(upload))
    }
    stage.play()

    let timeline = stage.showTimeline()
    let completed = timeline.time(.result, "override")
    let stopped = timeline.time(.failure, "onCancel")
    try stage.conclude(
      """
      The override found nothing to stop, so its upload ran for the full \(ms(completed)). \
      onCancel saw that its operation was already cancelled, and stopped the other upload at \
      \(ms(stopped)).
      """,
      given: completed.isFinite, stopped.isFinite)
  }
}

private func cancel(_ operation: Operation, named name: String, at time: Double, on stage: Stage) {
  stage.after(time) {
    stage.lane(name).record(.cancelled)
    operation.cancel()
  }
}

private func run(_ jobs: [Operation], on stage: Stage) -> Timeline {
  stage.queue(width: 1).addOperations(jobs, waitUntilFinished: false)
  stage.play()
  return stage.showTimeline()
}

private func describe(_ ending: ChildProcess.Ending) -> String {
  switch ending {
  case .survived:
    "The child process survived this time, but nothing promises that it will."
  case .hung:
    "The child process hung, so we ended it after \(CrashTrial.timeLimitInSeconds) seconds."
  case .failed(let status):
    "The child process failed with exit status \(status)."
  case .crashed(let signal):
    """
    The child process crashed with signal \(signal). On Linux, this happens because the queue \
    frees the finished operation, but keeps it in its list of waiting operations.
    """
  }
}
