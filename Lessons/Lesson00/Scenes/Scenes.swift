import Foundation
import LessonKit

extension Scene {
  static let syncAndAsync = Scene("sync and async") { stage in
    let waiting = stage.lane("sync caller")
    let first = slowWork("sync work", seconds: 0.2, on: stage)
    let second = slowWork("async work", seconds: 0.3, on: stage)
    Thread.detachNewThread {
      waiting.record(.parked)
      withSync(on: DispatchQueue(label: "first"), work: first) {
        waiting.record(.resumed)
        stage.print("The sync caller goes on.")
      }
    }
    withAsync(on: DispatchQueue(label: "second"), work: second) {
      stage.print("The async caller goes on.")
    }
    stage.play()

    let timeline = stage.showTimeline()
    try stage.conclude(
      """
      async returned at once, although its work was the longer one. sync blocked its caller's \
      thread for \(ms(timeline.total(.parked))), until the work had ended.
      """,
      given: stage.printed.first == "The async caller goes on.",
      timeline.time(.resumed, "sync caller") >= timeline.time(.result, "sync work"))
  }

  static let serialAndConcurrent = Scene("Serial and concurrent") { stage in
    let queues = makeQueues()
    for (name, queue) in [("serial", queues.serial), ("concurrent", queues.concurrent)] {
      queue.async(execute: slowWork("\(name) long", seconds: 0.25, on: stage))
      queue.async(execute: slowWork("\(name) short", seconds: 0.1, on: stage))
    }
    try stage.playOnce(jobsHaveBegun: 3)

    let timeline = stage.showTimeline()
    try stage.conclude(
      """
      The serial queue began the short job only when the long one had ended. The concurrent queue \
      ran both at once, so there the short job ended first.
      """,
      given: timeline.peak(.working, prefix: "serial") == 1,
      timeline.time(.result, "concurrent short") < timeline.time(.result, "concurrent long"))
  }

  static let busyMain = Scene(
    "A busy main queue",
    setUp: "After that, the app loads the file on a global queue, and the user taps again."
  ) { stage in
    for (name, start) in [("main", loadOnMain), ("global", loadAway)] {
      start(slowWork("load on \(name)", seconds: 0.25, on: stage)) {}
      let tap = stage.lane("tap (\(name))")
      stage.after(0.05) {
        tap.record(.parked)
        DispatchQueue.main.async {
          tap.record(.resumed)
          tap.record(.result)
        }
      }
      stage.play()
    }

    let timeline = stage.showTimeline()
    let delay = timeline.time(.result, "tap (main)") - timeline.time(.parked, "tap (main)")
    try stage.conclude(
      """
      The first tap waited \(ms(delay)) behind the load, and for that time the app was frozen. The \
      second tap was handled while the load was still running.
      """,
      given: timeline.time(.result, "tap (main)") >= timeline.time(.result, "load on main"),
      timeline.time(.result, "tap (global)") < timeline.time(.result, "load on global"))
  }

  static let group = Scene("Reporting once") { stage in
    let jobs = [("long", 0.25), ("short", 0.1)].map { slowWork($0, seconds: $1, on: stage) }
    let report = stage.lane("report")
    runAll(jobs) { report.record(.result) }
    try stage.playOnce(jobsHaveBegun: 2)

    let timeline = stage.showTimeline()
    try stage.conclude(
      "The report came once, after both jobs had left the group. No thread had to wait for them.",
      given: timeline.count(.result) == 3,
      timeline.time(.result, "report") >= timeline.time(.result, "long"))
  }

  static let workItems = Scene("Cancelling work items") { stage in
    let queue = makeQueues().serial
    let items = ["running", "waiting"].map { name in
      (lane: stage.lane(name), item: schedule(slowWork(name, seconds: 0.25, on: stage), on: queue))
    }
    stage.settle()
    for (lane, item) in items {
      lane.record(.cancelled)
      item.cancel()
    }
    stage.play()

    let timeline = stage.showTimeline()
    let wasted = timeline.time(.result, "running") - timeline.time(.cancelled, "running")
    try stage.conclude(
      "The waiting item never ran. The running one went on to its end, \(ms(wasted)) after cancel().",
      given: wasted.isFinite, timeline.count(.workBegan) == 1)
  }

  static let operations = Scene("A width and a dependency") { stage in
    let chapters = [0.2, 0.08, 0.16, 0.12].enumerated().map { index, seconds in
      let lane = stage.lane("chapter \(index + 1)")
      return lane.watch(
        WordCount {
          lane.block(for: seconds)
          return "three more words"
        })
    }
    let total = stage.lane("total")
    countWords(chapters) { count in
      total.record(.result)
      stage.print("The book has \(count) words.")
    }
    try stage.playOnce(jobsHaveBegun: 2)
    try stage.wait(for: "the total") { !stage.printed.isEmpty }

    let timeline = stage.showTimeline()
    try stage.conclude(
      """
      No more than \(timeline.peak(.working)) chapters were counted at once. The total was added \
      first, but it ran last, because it waited for its dependencies. It took no place while it \
      waited.
      """,
      given: timeline.peak(.working) == 2, stage.printed == ["The book has 12 words."])
  }
}

private func slowWork(_ name: String, seconds: Double, on stage: Stage) -> Work {
  let lane = stage.lane(name)
  return { lane.block(for: seconds) }
}

extension Stage {
  /// On a computer with one core, Dispatch takes a while to add a second thread.
  fileprivate func playOnce(jobsHaveBegun count: Int) throws {
    try wait(for: "\(count) jobs to begin") { timeline.count(.workBegan) >= count }
    play()
  }
}
