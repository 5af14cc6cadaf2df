/// Follows the usual schedule up to one step. The thread that would have taken that step then runs
/// only when no other can.
///
/// Many faults need no more than that. But most steps of a scenario are often the library's, so a random
/// search would seldom stop a thread at the right one.
final class SlowThread: Strategy {
  private let step: Int
  private var slow: Int?

  init(from step: Int) {
    self.step = step
  }

  /// The steps just before and just after the code under examination used a variable, if another
  /// thread could have run in their place.
  static func steps(in trace: Trace) -> [Int] {
    var hasJustAccessed: Set<Int> = []
    return trace.transitions.enumerated().filter { _, transition in
      let follows = hasJustAccessed.remove(transition.thread) != nil
      if transition.hasAccess { hasJustAccessed.insert(transition.thread) }
      return (follows || transition.hasAccess) && transition.options.count > 1
    }.map(\.offset)
  }

  func choose(among options: [Candidate], usual: Int, after trace: Trace) -> Choice {
    if trace.steps == step { slow = usual }
    guard usual == slow else { return Choice(thread: usual) }
    // The library's writes are not seen, so for a while its work looks like polling.
    let other = options.first { $0.index != slow && !$0.isTimingOut && $0.idleSteps < 200 }
    return Choice(thread: other?.index ?? usual)
  }
}
