/// Works out which transitions of a run had to come before which.
struct Causality {
  private struct History {
    var uses: [(transition: Int, use: Resource.Use)] = []
    /// The past of every use that changed the resource, and of every use.
    var changes = VectorClock()
    var all = VectorClock()
  }

  private let transitions: [Transition]
  /// For each transition so far and each thread: one more than the latest that it comes after.
  private var clocks: [VectorClock] = []

  /// Finds the pairs of transitions that use one resource and could come in the other order.
  ///
  /// - Parameters:
  ///   - range: Where the later one of a pair may lie.
  ///   - reverse: Given a step, and the thread that must run there to reverse a pair. It returns
  ///     false if that thread can't.
  static func findReversals(
    in trace: Trace, among range: Range<Int>, reverse: (Int, Int) -> Bool
  ) {
    var causality = Causality(transitions: trace.transitions)
    var latest = [VectorClock](repeating: VectorClock(), count: trace.keys.count)
    let resources = 1 + trace.uses.reduce(0) { max($0, $1.resource) }
    var histories = [History](repeating: History(), count: resources)
    for (index, transition) in trace.transitions[..<range.upperBound].enumerated() {
      var clock = latest[transition.thread]
      let uses = trace.uses[transition.uses]
      for (resource, use) in uses where use != .publish {
        let before = clock
        clock.merge(use == .look ? histories[resource].changes : histories[resource].all)
        guard use.mayRace, range.contains(index) else { continue }
        for earlier in histories[resource].uses.reversed() {
          if earlier.use == .look && use == .look || earlier.use == .release && use == .take {
            continue
          }
          let isOrdered = causality.isBefore(earlier.transition, before)
          let isSettled =
            isOrdered
            || reverse(
              earlier.transition,
              causality.firstThread(after: earlier.transition, leadingTo: index, whosePastIs: clock)
            )
          // Whatever came before a change is reached by reversing that change first.
          if isSettled, earlier.use != .look { break }
        }
      }
      if transition.followsAll { for other in latest { clock.merge(other) } }
      clock[transition.thread] = index + 1
      for (resource, use) in uses where use != .follow {
        if use.mayRace { histories[resource].uses.append((index, use)) }
        if use != .look { histories[resource].changes.merge(clock) }
        histories[resource].all.merge(clock)
      }
      latest[transition.thread] = clock
      causality.clocks.append(clock)
    }
  }

  private func isBefore(_ transition: Int, _ clock: VectorClock) -> Bool {
    clock[transitions[transition].thread] > transition
  }

  /// The thread to run in place of `earlier`, so that `later` can come without it.
  private func firstThread(after earlier: Int, leadingTo later: Int, whosePastIs past: VectorClock)
    -> Int
  {
    let cause = (earlier + 1..<later).first { isBefore($0, past) && !isBefore(earlier, clocks[$0]) }
    return transitions[cause ?? later].thread
  }
}
