import Foundation
import LessonKit

extension Scene {
  static let lostUpdate = Scene("A lost update") { stage in
    let total = addTwice(to: UnguardedCounter(), on: stage)
    try stage.conclude(
      "Both read 0, so both wrote 1. Two additions left the counter at \(total).",
      given: total == 1)
  }

  static let noBarrier = Scene("A concurrent queue") { stage in
    let total = addTwice(to: NoBarrierCounter(), on: stage)
    try stage.conclude(
      """
      The counter still says \(total). It looks guarded, but the concurrent queue let \
      \(stage.timeline.peak(.working)) writers in at once. That is what concurrent means.
      """,
      given: total == 1)
  }

  static let barrier = Scene("A barrier") { stage in
    let total = addTwice(to: BarrierCounter(), on: stage)
    try stage.conclude(
      "The second writer had to wait until the first had written. The counter says \(total).",
      given: total == 2, stage.timeline.peak(.working) == 1)
  }

  static let costs = Scene("A lock, and what each costs") { stage in
    let total = addTwice(to: LockedCounter(), on: stage)
    let queueTime = nanosecondsToReadAndWrite(BarrierCounter())
    let lockTime = nanosecondsToReadAndWrite(LockedCounter())
    let faster = lockTime <= queueTime ? "lock" : "queue"
    stage.observe(faster)
    try stage.conclude(
      """
      The lock is just as safe: the counter says \(total). In this run, a read and a write took \
      \(queueTime) ns through the queue and \(lockTime) ns through the lock, so the \(faster) was \
      faster.
      """,
      given: total == 2, stage.timeline.peak(.working) == 1)
  }

  static let notifyingUnderLock = Scene("Too much inside the lock") { stage in
    let lane = stage.lane("inside")
    let inside = NotifyingUnderLockJob { done in
      lane.work(for: 0.1) {
        lane.record(.parked)
        done()
        lane.record(.resumed)
      }
    }
    let outside = stage.lane("outside").job(Job.init, seconds: 0.1)
    stage.queue(width: 1).addOperation(lane.watch(inside))
    stage.queue(width: 1).addOperation(outside)
    stage.play()

    let timeline = stage.showTimeline()
    try stage.conclude(
      """
      "outside" finished at \(ms(timeline.time(.finished, "outside"))). "inside" has been blocked \
      since \(ms(timeline.time(.parked, "inside"))). Its notification made an observer read \
      isFinished, and that getter waits for the lock that the same thread holds.
      """,
      given: timeline.count(.finished) == 1, timeline.count(.parked) == 1,
      timeline.count(.resumed) == 0)
  }

  static let executingAfterMain = Scene("A correct lock, but the wrong order") { stage in
    let after = LateExecutingJob(work: workThatEndsInsideMain(in: stage.lane("after")))
    let before = Job(work: workThatEndsInsideMain(in: stage.lane("before")))
    stage.queue(width: 1).addOperation(stage.lane("after").watch(after))
    stage.queue(width: 1).addOperation(stage.lane("before").watch(before))
    stage.play()
    stage.print("after main():  state == .\(after.state)")
    stage.print("before main(): state == .\(before.state)")

    stage.showTimeline()
    try stage.conclude(
      """
      Both jobs told their queues that they had finished. Then the late start() overwrote finished \
      with executing, so that job's isFinished is \(after.isFinished) for ever. This happened \
      although every access took the lock.
      """,
      given: after.state == .executing, before.state == .finished)
  }
}

private func workThatEndsInsideMain(in lane: Lane) -> Work {
  { done in
    lane.block(for: 0.1)
    done()
  }
}

/// Lets two operations add 1. The second starts while the first is between its read and its write.
private func addTwice(to counter: some Counter, on stage: Stage) -> Int {
  for (name, startTime) in [("first", 0.0), ("second", 0.06)] {
    let lane = stage.lane(name)
    let addition = BlockOperation {
      lane.record(.parked)
      counter.update { value in
        lane.record(.resumed)
        stage.print("\(name) reads \(value)")
        lane.block(for: 0.15)
        stage.print("\(name) writes \(value + 1)")
        return value + 1
      }
    }
    stage.after(startTime) { stage.queue(width: 1).addOperation(addition) }
  }
  stage.play()
  stage.showTimeline()
  return counter.value
}

/// Takes the best of five rounds, since other programs can only make a round slower.
private func nanosecondsToReadAndWrite(_ counter: some Counter) -> Int {
  let writesPerRound = 2000
  var roundTimes: [Duration] = []
  for round in 1...5 {
    let target = round * writesPerRound
    let roundTime = ContinuousClock().measure {
      while counter.value < target {
        counter.update { value in value + 1 }
      }
    }
    roundTimes.append(roundTime)
  }
  let bestTime = roundTimes.min() ?? .zero
  let nanoseconds: Double = bestTime / Duration.nanoseconds(1)
  return Int(nanoseconds) / writesPerRound
}
