import Schedules

/// Has the explorer play stories with a model, once the rest of the check has passed.
public func inStories<Rule>(of model: Story<Rule>.Type, about rule: Rule) {
  let search = StorySearch(rule: model.rank(of: rule), play: model.play)
  CheckRun.shared.exploreLater(.stories(search))
}

/// A short delay is no fault, so its timer fires first.
func comeToRest() throws {
  let run = Run.current
  run.settle()
  for _ in 1...20 {
    guard run.letTimerFire() else { break }
    run.settle()
  }
}

extension Story {
  /// A step for a use that has not begun yet begins it.
  static func play(_ plot: Plot, with teller: Teller) throws {
    var uses: [Story] = []
    let mayUseTwice = rank(of: ruleForSecondUse) <= teller.rule
    for step in plot {
      teller.beginStep(step)
      let index = teller.draw(below: mayUseTwice && !uses.isEmpty ? 2 : 1)
      if index < uses.count {
        try uses[index].makeMove()
      } else {
        let use = Self()
        use.teller = teller
        use.tag = uses.isEmpty ? "" : "B"
        if !uses.isEmpty { teller.blame(rank(of: ruleForSecondUse)) }
        uses.append(use)
        // In place of the move, so that a step keeps its meaning when an earlier one is left out.
        _ = teller.draw(below: 1)
        try use.begin()
      }
      try compare(uses)
    }
    for use in uses {
      try use.end()
      try compare(uses)
    }
  }

  private static func compare(_ uses: [Story]) throws {
    try comeToRest()
    for use in uses {
      do { try use.compare() } catch let failure as CheckFailure where !use.tag.isEmpty {
        throw CheckFailure("(Second use) \(failure.message)")
      }
    }
  }

  private func makeMove() throws {
    let longWait = Move { [self] in
      teller.tell("A long time passes.", of: "")
      for _ in 1...30 { guard Run.current.letTimerFire(evenIfLong: true) else { break } }
    }
    let all = moves + [longWait]
    let possible = all.indices.filter {
      all[$0].isPossible && Self.rank(of: all[$0].rule) <= teller.rule
    }
    let weighted = possible.flatMap { index in
      let isOwn = Self.rank(of: all[index].rule) == teller.rule
      return repeatElement(
        index, count: index == all.count - 1 ? 1 : all[index].weight * (isOwn ? 4 : 2))
    }
    let index = teller.draw { weighted[$0 % weighted.count] }
    guard possible.contains(index) else { return teller.dropStep() }
    teller.blame(Self.rank(of: all[index].rule))
    try all[index].perform()
  }
}
