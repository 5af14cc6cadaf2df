import Interleavings
import LessonKit

extension Scene {
  static let everySchedule = Scene("Every schedule") { stage in
    let racing = explore(RacingJob.init)
    let orderly = explore(OrderlyJob.init)
    let table = ScheduleTable(of: racing.findings.first?.steps ?? [])
    for line in table.lines { stage.print(line) }
    try stage.conclude(
      """
      There are \(racing.schedules) orders, and a test may never meet this one: the work \
      finishes first, and start() overwrites the state. If start() sets executing first, only \
      \(orderly.schedules) order is left, and the job finishes in it.
      """,
      given: racing.findings.count == 1, orderly.findings.isEmpty, orderly.schedules == 1)
  }
}

private func explore(_ make: @escaping () -> RacingJob) -> Report {
  let scenario = Scenario("Started a job", on: "operation queue") { run in
    let job = make()
    job.start()
    run.waitForAll()
    run.note("in the end, state == .\(job.state)")
    if job.state != .finished { run.report(.executingAfterMain, "It never finished.") }
  }
  return Explorer().explore([scenario])
}
