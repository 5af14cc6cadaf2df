import Foundation
import LessonKit

extension Scene {
  static let silent = Scene("Saying when we have finished") { stage in
    let first = stage.lane("first").job(SilentJob.init)
    let second = stage.lane("second").job(SilentJob.init)
    let timeline = run([first, second], width: 1, on: stage)
    try stage.conclude(
      """
      The first job's isFinished has been true since \(ms(timeline.time(.result, "first"))). The \
      queue never read it again, so the second job will never start.
      """,
      given: first.isFinished, timeline.count(.finished) == 0, timeline.count(.started) == 1)
  }

  static let notifying = Scene("Telling the queue") { stage in
    let first = stage.lane("first").job(Job.init)
    let second = stage.lane("second").job(Job.init)
    let timeline = run([first, second], width: 1, on: stage)
    let gap = timeline.time(.started, "second") - timeline.time(.result, "first")
    try stage.conclude(
      """
      The second job started \(ms(gap)) after the first one's result. Each operation now finishes \
      when its work ends, and main() did not block a thread.
      """,
      given: gap > 0, timeline.peak(.working) == 1, timeline.count(.finished) == 2)
  }

  static let readyWithoutSuper = Scene("isReady without super") { stage in
    let gap = cookAndServe(with: DependencyIgnoringJob.init, on: stage)
    // Apple requires `super.isReady`, and doesn't say what a queue does without it.
    let claim =
      gap < 0
      ? """
      Dinner was served \(ms(-gap)) before it was cooked. Operation's own isReady is what checks \
      the dependencies, and the override never called it.
      """
      : """
      This queue waited for the dependency anyway, but nothing promises that. Operation's own \
      isReady is what checks the dependencies, so an override must call it.
      """
    stage.observe(gap < 0 ? "early" : gap.isFinite ? "waited" : "never")
    try stage.conclude(claim, given: stage.timeline.time(.result, "cook").isFinite)
  }

  static let readyWithSuper = Scene("isReady with super") { stage in
    let gap = cookAndServe(with: Job.init, on: stage)
    try stage.conclude(
      "Serving began \(ms(gap)) after cooking ended, although the queue always had room for it.",
      given: gap > 0, gap.isFinite)
  }
}

private func run(_ jobs: [Operation], width: Int, on stage: Stage) -> Timeline {
  stage.queue(width: width).addOperations(jobs, waitUntilFinished: false)
  stage.play()
  return stage.showTimeline()
}

/// Returns the time from the end of cooking to the start of serving. It is negative if serving
/// came first.
private func cookAndServe(with makeServingJob: (@escaping Work) -> Job, on stage: Stage) -> Double {
  let cook = stage.lane("cook").job(Job.init)
  let serve = stage.lane("serve").job(makeServingJob, seconds: 0.1)
  serve.addDependency(cook)
  let timeline = run([cook, serve], width: 2, on: stage)
  return timeline.time(.started, "serve") - timeline.time(.result, "cook")
}
