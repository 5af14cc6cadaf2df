import Basics
import Foundation
import Schedules

/// One row of a timeline. It records what an operation's queue believed, and what its work did.
package final class Lane: Sendable {
  package let name: String
  private let stage: Stage
  private let recorded = Locked<[Timeline.Event]>([])
  private let isWatching = Locked(false)

  init(name: String, stage: Stage) {
    self.name = name
    self.stage = stage
  }

  var events: [Timeline.Event] { recorded.value }

  /// Whether a queue is still waiting for this lane's operation.
  var isAwaited: Bool { isWatching.value && !events.has(.finished) }

  /// Records that `kind` is happening now.
  package func record(_ kind: Timeline.Kind) {
    let time = ProcessInfo.processInfo.systemUptime
    recorded.update { events in events.append(Timeline.Event(kind: kind, time: time)) }
  }

  /// Records the moment at which the queue is told that `operation` has finished.
  @discardableResult
  package func watch<Watched: Operation>(_ operation: Watched) -> Watched {
    isWatching.value = true
    operation.observeFinish { self.record(.finished) }
    return operation
  }

  /// Records that work has begun, and so that the queue has started the operation.
  package func begin() {
    if isWatching.value, !events.has(.started) { record(.started) }
    record(.workBegan)
  }

  /// Pretend work: returns at once, and calls `done` on another thread `seconds` later.
  package func work(for seconds: TimeInterval, then done: @escaping @Sendable () -> Void) {
    begin()
    stage.after(seconds) {
      self.record(.result)
      done()
    }
  }

  /// Makes an operation out of `seconds` of pretend work, and watches it.
  package func job<Job: Operation>(
    _ make: (@escaping @Sendable (@escaping @Sendable () -> Void) -> Void) -> Job,
    seconds: TimeInterval = 0.2
  ) -> Job {
    watch(make { done in self.work(for: seconds, then: done) })
  }

  /// Pretend `async` work, which throws as soon as its task is cancelled, as `Task.sleep` does.
  package func suspend(for seconds: TimeInterval) async throws {
    begin()
    let timer = AsyncStream<Never>.makeStream()
    stage.after(seconds) { timer.continuation.finish() }
    // The loop ends when the timer fires, and also when this task is cancelled.
    for await _ in timer.stream {}
    record(Task.isCancelled ? .failure : .result)
    try Task.checkCancellation()
  }

  /// Pretend work that blocks the calling thread for `seconds`.
  package func block(for seconds: TimeInterval) {
    let done = DispatchSemaphore(value: 0)
    work(for: seconds) { done.signal() }
    done.wait()
  }
}
