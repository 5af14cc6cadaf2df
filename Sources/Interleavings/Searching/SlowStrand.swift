/// Follows the usual schedule up to one step. The strand that would have taken that step then runs
/// only when no other can.
///
/// Many faults need no more than that. But most steps of a check are the library's, so a random
/// search would seldom stop a strand at the right one.
final class SlowStrand: Strategy {
  private let step: Int
  private var slow: Strand?

  init(from step: Int) {
    self.step = step
  }

  /// The steps just before and just after the code under examination used a variable, if another
  /// strand could have run in their place.
  static func steps(in scheduler: Scheduler) -> [Int] {
    var hasJustAccessed: Set<Int> = []
    return scheduler.transitions.enumerated().filter { _, transition in
      let follows = hasJustAccessed.remove(transition.strand) != nil
      if transition.hasAccess { hasJustAccessed.insert(transition.strand) }
      return (follows || transition.hasAccess) && transition.options.count > 1
    }.map(\.offset)
  }

  func choose(among options: [Strand], usual: Strand, in scheduler: Scheduler) -> Strand {
    if scheduler.steps == step { slow = usual }
    guard usual === slow else { return usual }
    // The library's writes are not seen, so for a while its work looks like polling.
    return options.first { $0 !== slow && !$0.isTimingOut && $0.idleSteps < 200 } ?? usual
  }
}
