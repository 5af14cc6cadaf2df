import Schedules

import struct Basics.SeededGenerator

/// Has the explorer play stories with a model, once the rest of the check has passed.
public func inStories<Rule>(of model: Story<Rule>.Type, about rule: Rule) {
  let rule = StoryRule(model: "\(model)", rank: model.rank(of: rule))
  let search = StorySearch(rule: rule, variety: model.variety, play: model.play)
  CheckRun.shared.exploreLater(.stories(search))
}

/// A thread spins, which makes every further step of a story very slow.
struct Restless: Error {}

/// A short delay is no fault, so its timer fires first.
func comeToRest() throws {
  let run = Run.current
  guard run.settle() else { throw Restless() }
  for _ in 1...20 {
    guard run.letTimerFire() else { break }
    run.settle()
  }
}

extension Story {
  static func play(_ plot: Plot, with teller: Teller) throws {
    do { try playToEnd(plot, with: teller) } catch is Restless {
      teller.isRestless = true
      guard let rule = ruleAgainstWaiting, rank(of: rule) <= teller.rule else {
        return Run.current.leaveOtherThreads()
      }
      teller.blame(rank(of: rule))
      expectNoPolling(after: "Then all should have been at rest.")
    }
  }

  /// A step for a use that has not begun yet begins it.
  private static func playToEnd(_ plot: Plot, with teller: Teller) throws {
    var uses: [Story] = []
    let mayUseTwice = rank(of: ruleForSecondUse) <= teller.rule
    for step in plot {
      teller.beginStep(step)
      let index = teller.draw(below: mayUseTwice ? uses.count + 1 : 1)
      if index < uses.count {
        try uses[index].makeMove()
      } else {
        let use = Self()
        use.teller = teller
        use.number = index + 1
        if index > 0 { teller.blame(rank(of: ruleForSecondUse)) }
        uses.append(use)
        // In place of the move, so that a step keeps its meaning when an earlier one is left out.
        use.isTwin = teller.draw(below: index > 0 ? 2 : 1) == 1
        try use.begin()
      }
      try compare(uses, after: index)
    }
    for (index, use) in uses.enumerated() {
      try use.end()
      try compare(uses, after: index)
    }
  }

  /// In a crowd, the others have their turn when they move or end.
  private static func compare(_ uses: [Story], after index: Int) throws {
    try comeToRest()
    for use in uses.count > 3 ? [uses[0], uses[index]] : uses {
      do { try use.compare() } catch let failure as CheckFailure {
        throw CheckFailure(use.prefix + failure.message)
      }
    }
    guard let rule = ruleAgainstWaiting else { return }
    uses[index].under(rule) { expectNoBlockedThread(after: "Then all was at rest.") }
  }

  private func makeMove() throws {
    let all = moves + [Move { self.waitLong() }]
    let ranks = all.map { rank(of: $0.rule) }
    let possible = all.indices.filter { all[$0].isPossible && ranks[$0] <= teller.rule }
    let weighted = all.indices.flatMap { index in
      let weight = all[index].weight * (ranks[index] == teller.rule ? 4 : 2)
      return repeatElement(index, count: index == all.count - 1 ? 1 : weight)
    }
    // One number gives one move for as long as that is possible, so that a plot can repeat it.
    let index = teller.draw { number in
      var random = SeededGenerator(seed: UInt64(number))
      var index = -1
      while !possible.contains(index) { index = weighted[random.below(weighted.count)] }
      return index
    }
    let isWaitingAgain = index == all.count - 1 && teller.hasJustWaited
    guard possible.contains(index), !isWaitingAgain else { return teller.dropStep() }
    teller.blame(ranks[index])
    try all[index].perform()
  }

  private func waitLong() {
    teller.tell("A long time passes.")
    teller.hasJustWaited = true
    letLongTimersFire()
    Run.current.moveClock(by: 40 * 86_400)
    guard let rule = Self.ruleAgainstWaiting else { return }
    under(rule) { expectNoPolling(after: "Then all should have been at rest.") }
  }
}
