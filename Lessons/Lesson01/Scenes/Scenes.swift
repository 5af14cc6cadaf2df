import Foundation
import LessonKit

extension Scene {
  static let twoJobs = Scene("Two jobs on a queue of width 1") { stage in
    let queue = stage.queue(width: 1)
    for (number, seconds) in [(1, 0.2), (2, 0.3)] {
      let lane = stage.lane("job \(number)")
      let later: Service<Void> = { callback in
        lane.work(for: seconds) { callback(()) }
      }
      let job = naiveJob(number, later: later) { line in stage.print(line) }
      queue.addOperation(lane.watch(job))
    }
    stage.play()

    let timeline = stage.showTimeline()
    let bothFinished = timeline.last(.finished)
    let firstResult = timeline.time(.result, "job 1")
    try stage.conclude(
      """
      For the queue, both jobs had finished after \(ms(bothFinished)). The first result came \
      \(ms(firstResult - bothFinished)) later. A queue of width 1 had \(timeline.peak(.working)) \
      jobs really running at once.
      """,
      given: stage.printed == ["sync 1", "sync 2", "async 1", "async 2"],
      bothFinished < firstResult)
  }

  static let missingResult = Scene("A dependency that doesn't wait") { stage in
    let lookup = NaiveLookup(directory: slowDirectory(in: stage.lane("look up")))
    dial(after: lookup, on: stage) { lookup.phoneNumber }

    let timeline = stage.showTimeline()
    let timeTooEarly = timeline.time(.result, "look up") - timeline.time(.started, "dial")
    try stage.conclude(
      """
      The queue respected the dependency: dialling began after the look-up had "finished". That \
      was \(ms(timeTooEarly)) before there was a number to dial.
      """,
      given: stage.printed == ["dialling nobody"], timeTooEarly > 0, lookup.phoneNumber != nil)
  }

  static let semaphore = Scene("The obvious fix: wait in main()") { stage in
    let lookup = TimedLookup(in: stage.lane("look up"))
    dial(after: lookup, on: stage) { lookup.phoneNumber }

    let timeline = stage.showTimeline()
    try stage.conclude(
      """
      The order is correct, and the number was there. But a thread was blocked in main() for \
      \(ms(timeline.total(.parked))), and could do nothing else.
      """,
      given: stage.printed == ["dialling 555-0100"],
      timeline.time(.result, "look up") < timeline.time(.finished, "look up"))
  }

  static let blockedThreads = Scene("What waiting costs") { stage in
    let queue = stage.queue(width: 6)
    for number in 1...6 {
      let lane = stage.lane("look up \(number)")
      queue.addOperation(lane.watch(TimedLookup(in: lane)))
    }
    stage.play()

    let timeline = stage.showTimeline()
    let mostBlocked = timeline.peak(.parked)
    // The size of the thread pool depends on the system.
    let poolRemark =
      mostBlocked < 6
      ? "The queue could have run 6, but the system had no more threads to give it."
      : "This system had enough threads for 6, but its thread pool has a limit too."
    try stage.conclude(
      """
      Each look-up blocked a thread of its own: \(mostBlocked) at once, for \
      \(ms(timeline.total(.parked))) in total. \(poolRemark) We need a way to keep a place on the \
      queue without blocking a thread.
      """,
      given: timeline.count(.parked) == 6, timeline.count(.finished) == 6)
  }
}

private func slowDirectory(in lane: Lane) -> Service<String> {
  { reply in
    lane.work(for: 0.2) { reply("555-0100") }
  }
}

/// Runs `lookup`, and a second operation that depends on it and dials the number.
private func dial(
  after lookup: Operation, on stage: Stage, number: @escaping @Sendable () -> String?
) {
  let lane = stage.lane("dial")
  let dialling = BlockOperation {
    lane.record(.started)
    stage.print("dialling \(number() ?? "nobody")")
  }
  stage.lane("look up").watch(lookup)
  lane.watch(dialling)
  dialling.addDependency(lookup)
  stage.queue(width: 1).addOperations([lookup, dialling], waitUntilFinished: false)
  stage.play()
}

/// Records how long a thread spends inside `main()`.
private final class TimedLookup: BlockingLookup, @unchecked Sendable {
  private let lane: Lane

  init(in lane: Lane) {
    self.lane = lane
    super.init(directory: slowDirectory(in: lane))
  }

  override func main() {
    lane.record(.parked)
    super.main()
    lane.record(.resumed)
  }
}
