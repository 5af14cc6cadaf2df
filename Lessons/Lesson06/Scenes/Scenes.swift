import Foundation
import LessonKit

extension Scene {
  static let blocks = Scene("Lesson 01 again") { stage in
    let timeline = runTwoJobs(madeBy: blockJob, on: stage)
    try stage.conclude(
      """
      A block has no way to say when its work ends, so \(timeline.peak(.working)) jobs ran at once.
      """,
      given: stage.printed == ["sync 1", "sync 2", "async 1", "async 2"])
  }

  static let completions = Scene("A closure that is given a completion handler") { stage in
    let timeline = runTwoJobs(madeBy: completionJob, on: stage)
    let gap = timeline.time(.started, "job 2") - timeline.time(.result, "job 1")
    try stage.conclude(
      """
      Job 2 started \(ms(gap)) after job 1 was done. The jobs needed no subclass, and no thread \
      was blocked.
      """,
      given: stage.printed == ["sync 1", "async 1", "sync 2", "async 2"])
  }

  static let calledTwice = Scene("A completion handler that is called twice") { stage in
    let lane = stage.lane("twice")
    let operation = CompletionOperation { done in
      lane.work(for: 0.1) {
        lane.work(for: 0.2, then: done)
        done()
      }
    }
    let timeline = runBeforeAnotherJob(lane.watch(operation), on: stage)
    let freshResult = timeline.last(.result)
    let timeTooEarly = freshResult - timeline.time(.finished, "twice")
    try stage.conclude(
      """
      The second call did nothing. But the first call finished the operation, \
      \(ms(timeTooEarly)) before the fresh result came, and the queue started the next job.
      """,
      given: timeline.count(.finished) == 2, timeline.time(.started, "next") < freshResult)
  }

  static let neverCalled = Scene("A completion handler that is never called") { stage in
    let lane = stage.lane("never")
    let operation = CompletionOperation { _ in
      lane.begin()
      stage.after(0.1) { lane.record(.failure) }
    }
    let timeline = runBeforeAnotherJob(lane.watch(operation), on: stage)
    try stage.conclude(
      """
      The work failed at \(ms(timeline.last(.failure))), and nothing told the operation. The next \
      job will never start.
      """,
      given: timeline.count(.started) == 1, timeline.count(.finished) == 0)
  }

  static let waitingOnMain = Scene("Waiting on the main thread") { stage in
    let mainThread = stage.lane("main thread")
    let animation = makeAnimation(on: stage)
    DispatchQueue.main.async {
      let queue = stage.queue(width: 1)
      mainThread.record(.parked)
      queue.addOperation(animation)
      queue.waitUntilAllOperationsAreFinished()
      mainThread.record(.resumed)
    }
    try stage.wait(for: "the operation to start") { animation.isExecuting }
    stage.lane("animation").record(.started)
    stage.play()

    let timeline = stage.showTimeline()
    // The next scene needs the main thread, so we end the deadlock from outside.
    animation.finish()
    stage.settle()
    try stage.conclude(
      """
      It would wait for ever, so we ended the wait after \(ms(timeline.total(.parked))). The main \
      thread waits for the operation, and the operation's closure waits for the main thread.
      """,
      given: timeline.count(.workBegan) == 0, timeline.count(.resumed) == 0)
  }

  static let notWaitingOnMain = Scene("Saying what comes next") { stage in
    let animation = makeAnimation(on: stage)
    DispatchQueue.main.async {
      animation.completionBlock = {
        DispatchQueue.main.async { stage.print("back on the main thread") }
      }
      stage.queue(width: 1).addOperation(animation)
    }
    try stage.wait(for: "the animation to begin") { stage.timeline.count(.workBegan) == 1 }
    stage.play()
    // Foundation doesn't promise how soon a completionBlock runs.
    try stage.wait(for: "the completionBlock") { !stage.printed.isEmpty }

    let timeline = stage.showTimeline()
    try stage.conclude(
      """
      The main thread was free, so the closure ran, and the operation finished after \
      \(ms(timeline.last(.finished))).
      """,
      given: stage.printed.count == 1, timeline.count(.result) == 1)
  }
}

private func runTwoJobs(
  madeBy makeJob: (Int, @escaping Work, @escaping Print) -> Operation, on stage: Stage
) -> Timeline {
  let queue = stage.queue(width: 1)
  let printLine: Print = { line in stage.print(line) }
  for number in 1...2 {
    let job = stage.lane("job \(number)").job { later in makeJob(number, later, printLine) }
    queue.addOperation(job)
  }
  stage.play()
  return stage.showTimeline()
}

/// Runs `first` on a queue of width 1, with an ordinary job behind it.
private func runBeforeAnotherJob(_ first: Operation, on stage: Stage) -> Timeline {
  let lane = stage.lane("next")
  let next = CompletionOperation { done in lane.work(for: 0.1, then: done) }
  stage.queue(width: 1).addOperations([first, lane.watch(next)], waitUntilFinished: false)
  stage.play()
  return stage.showTimeline()
}

private func makeAnimation(on stage: Stage) -> CompletionOperation {
  stage.lane("animation").job { work in CompletionOperation(on: .main, work: work) }
}
