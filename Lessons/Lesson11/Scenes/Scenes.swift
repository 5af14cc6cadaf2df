import Foundation
import LessonKit

extension Scene {
  static let sleepOnCorrectClass = Scene("A test that sleeps") { stage in
    let quiet = SleepingTestRun("quiet", of: .correct, serviceSeconds: 0.08, on: stage)
    let busy = SleepingTestRun("busy", of: .correct, serviceSeconds: 0.3, on: stage)
    stage.play()
    let quietVerdict = try quiet.reportVerdict(on: stage)
    let busyVerdict = try busy.reportVerdict(on: stage)

    let timeline = stage.showTimeline()
    let wastedTime = timeline.time(.resumed, "quiet test") - timeline.time(.result, "quiet")
    let timeTooEarly = timeline.time(.result, "busy") - timeline.time(.resumed, "busy test")
    try stage.conclude(
      """
      The same class was accepted once and rejected once. On the quiet machine, the test slept \
      \(ms(wastedTime)) longer than it needed to. On the busy one, it checked \(ms(timeTooEarly)) \
      too soon.
      """,
      given: quietVerdict == .accepted, busyVerdict == .rejected(reason: "it didn't finish"))
  }

  static let sleepOnBrokenClass = Scene("The same test, on a broken class") { stage in
    let broken = SleepingTestRun("broken", of: .finishesEarly, serviceSeconds: 0.08, on: stage)
    stage.play()
    let verdict = try broken.reportVerdict(on: stage)

    let timeline = stage.showTimeline()
    let timeTooEarly = timeline.time(.result, "broken") - timeline.time(.finished, "broken")
    try stage.conclude(
      """
      For \(ms(timeTooEarly)), the operation was finished and had no result. The test was asleep \
      for all that time.
      """,
      given: verdict == .accepted)
  }

  static let heldReply = Scene(
    "A test that holds the reply",
    setUp:
      "We run it \(RepeatedTest.runsPerVersion) times on a correct class, and on each of three broken ones."
  ) { stage in
    let results = RepeatedTest(on: stage) { version in try heldTest(of: version) }
    try stage.conclude(
      """
      Each class got the same verdict every time, and a run took \
      \(ms(results.millisecondsPerRun)). But one broken class was accepted: it had stored its \
      result by the time that the test checked.
      """,
      given: results.acceptedVersions == [.correct, .storesLate], results.isConsistent)
  }

  static let probeInsideFinish = Scene("Checking from inside finish()") { stage in
    let results = RepeatedTest(on: stage) { version in
      try heldTest(of: version)
      try probingTest(of: version)
    }
    let runs = RepeatedTest.runsPerVersion
    try stage.conclude(
      """
      The test caught the late store \(runs) times out of \(runs). There is no race, because \
      finish() can't return until the test has read the result.
      """,
      given: results.acceptedVersions == [.correct], results.isConsistent)
  }
}
