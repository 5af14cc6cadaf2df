/// Works out which transitions of a run had to come before which, and so which pairs could come in
/// the other order.
///
/// A transition that had to wait can't always be moved: a semaphore's wait can't come before the
/// signal that ended it. It may still come before an earlier use, such as another thread's wait. So
/// for such a transition every earlier use is tried, back to one that it is sure to be able to pass.
struct Causality {
  /// What to try at a step, so that a later transition can come before the one that was taken there.
  enum Reversal {
    case thread(Int)
    /// It is not known what would let the later one run, so every thread is tried.
    case anyThread
  }

  private struct History {
    var uses: [(transition: Int, use: Resource.Use)] = []
    /// The past of every use that changed the resource, and of every use.
    var changes = VectorClock()
    var all = VectorClock()
  }

  private let trace: Trace
  private let reverse: (_ step: Int, Reversal) -> Void
  /// For each transition so far and each thread: one more than the latest that it comes after.
  private var clocks: [VectorClock] = []
  /// By thread, and by resource.
  private var latest: [VectorClock]
  private var histories: [History]

  /// - Parameter first: The transitions before this one have been looked at in an earlier run.
  static func findReversals(
    in trace: Trace, from first: Int, reverse: @escaping (Int, Reversal) -> Void
  ) {
    var causality = Causality(
      trace: trace, reverse: reverse,
      latest: Array(repeating: VectorClock(), count: trace.keys.count),
      histories: Array(repeating: History(), count: trace.resources))
    for (index, transition) in trace.transitions.enumerated() {
      causality.add(transition, at: index, isNew: index >= first)
    }
    // In another order, a wait that never ended might have.
    for (thread, resource) in trace.unfinished {
      let past = causality.latest[thread]
      causality.findRivals(of: (resource, .change), by: thread, entry: .afterWait, after: past)
    }
  }

  private mutating func add(_ transition: Transition, at index: Int, isNew: Bool) {
    var clock = latest[transition.thread]
    let uses = trace.uses[transition.uses]
    for (resource, use) in uses where use != .publish {
      if isNew, use.mayRace {
        findRivals(
          of: (resource, use), by: transition.thread, entry: transition.entry, after: clock)
      }
      clock.merge(use == .look ? histories[resource].changes : histories[resource].all)
    }
    if transition.followsAll { for other in latest { clock.merge(other) } }
    clock[transition.thread] = index + 1
    for (resource, use) in uses where use != .follow {
      if use.mayRace { histories[resource].uses.append((index, use)) }
      if use != .look { histories[resource].changes.merge(clock) }
      histories[resource].all.merge(clock)
    }
    latest[transition.thread] = clock
    clocks.append(clock)
  }

  /// - Parameter past: What comes before the use, whatever the order on its own resource is.
  private func findRivals(
    of later: Trace.Use, by thread: Int, entry: Transition.Entry, after past: VectorClock
  ) {
    let history = histories[later.resource]
    var wholePast = past
    wholePast.merge(later.use == .look ? history.changes : history.all)
    for earlier in history.uses.reversed() {
      let commutes = earlier.use == .look && later.use == .look
      if commutes || earlier.use == .release && later.use == .take { continue }
      var isSettled = isBefore(earlier.transition, past)
      if !isSettled {
        let first = firstThread(after: earlier.transition, leadingTo: wholePast) ?? thread
        let options = trace.offered[trace.transitions[earlier.transition].options]
        let canRun = options.contains { $0.index == first }
        if canRun {
          reverse(earlier.transition, .thread(first))
        } else if first != thread || entry != .afterWait {
          reverse(earlier.transition, .anyThread)
        }
        // What was free for one take is free for another.
        isSettled = entry == .free || earlier.use == .take && later.use == .take
      }
      // Whatever came before a change is reached by reversing that change first.
      if isSettled, earlier.use != .look { return }
    }
  }

  private func isBefore(_ transition: Int, _ clock: VectorClock) -> Bool {
    clock[trace.transitions[transition].thread] > transition
  }

  /// The thread of the first transition in `past` that follows `earlier` without depending on it.
  private func firstThread(after earlier: Int, leadingTo past: VectorClock) -> Int? {
    let cause = (earlier + 1..<clocks.count).first {
      isBefore($0, past) && !isBefore(earlier, clocks[$0])
    }
    return cause.map { trace.transitions[$0].thread }
  }
}
