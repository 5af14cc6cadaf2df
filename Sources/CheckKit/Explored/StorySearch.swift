import Schedules

import struct Basics.SeededGenerator

/// Generates the stories of one check, and makes the first that fails as short as it can.
final class StorySearch {
  private let rule: Int
  private let play: (Plot, Teller) throws -> Void
  /// Of the latest run. It outlives a run that hangs or crashes.
  private var teller = Teller()
  private var number: Int = 0
  private var report = Report()
  /// The plainest story that is known to fail, and how its schedules are chosen.
  private var failing: Plot = []
  private var budget: Budget = .story(atRandom: 0, seed: 0)
  private var triesLeft: Int = Budget.storiesForShrinking

  init(rule: Int, play: @escaping (Plot, Teller) throws -> Void) {
    self.rule = rule
    self.play = play
  }

  /// It takes its plot from the schedule: the length of each step, and then its numbers.
  var scenario: Scenario {
    var scenario = CheckRun.scenario("", findsDataRaces: false) { [self] in
      var numbers = Run.current.inputs[...]
      var plot: Plot = []
      while let length = numbers.popFirst() {
        plot.append(Array(numbers.prefix(length)))
        numbers = numbers.dropFirst(length)
      }
      teller = Teller(rule: rule)
      try play(plot, teller)
    }
    scenario.rules.waitsForLongLoops = true
    return scenario
  }

  /// The finding is only advice if its story needs nothing of this check's own rule, since an
  /// earlier check may name it.
  func perform(numbered number: Int) -> Report {
    self.number = number
    guard findFailingStory() else { return report }
    shrink()
    budget.explainsFindings = true
    report.findings = explore(failing).findings.map { finding in
      var finding = finding
      finding.story = teller.sentences
      finding.severity = teller.blamed == rule ? .fault : .advice
      return finding
    }
    return report
  }

  private func findFailingStory() -> Bool {
    var random = SeededGenerator(seed: UInt64(rule))
    for kind in Budget.stories {
      for index in 0..<kind.count where report.obstacle == nil {
        let length = kind.size > 0 ? kind.steps : 2 + random.below(kind.steps)
        var plot = (0..<length).map { _ in
          let isSecond = index % 4 == 3 && random.below(2) == 0
          let first = Teller.firstRandom + kind.size * Teller.sizeFactor
          return [isSecond ? 1 : 0] + (0..<6).map { _ in first + random.below(5_040) }
        }
        // Large counts are dear, so the first moves take turns at them.
        if kind.size > 0 { plot[1].replaceSubrange(0...1, with: [0, index]) }
        budget = .story(atRandom: kind.atRandom, seed: index)
        if fails(plot) { return true }
      }
    }
    return false
  }

  /// Leaves out steps, and then lowers numbers, until neither helps.
  private func shrink() {
    // A shorter story meets other choices of thread, so it needs more tries to fail again.
    if budget.atRandom > 0 { budget.atRandom = 5 }
    var before: Plot = []
    while before != failing {
      before = failing
      for length in [4, 2, 1] {
        for start in failing.indices.reversed() where start + length <= failing.count {
          var plot = failing
          plot.removeSubrange(start..<start + length)
          if !plot.isEmpty { improves(plot) }
        }
      }
      improves(failing.map { [0] + $0.dropFirst() })
      for step in failing.indices {
        for place in 1..<7 { lower(step, place) }
      }
    }
  }

  private func lower(_ step: Int, _ place: Int) {
    var least = 0
    while step < failing.count, place < failing[step].count, least < failing[step][place] {
      var plot = failing
      let value = least == 0 ? 0 : (least + plot[step][place] - 1) / 2
      plot[step][place] = value
      if !improves(plot) { least = value + 1 }
    }
  }

  @discardableResult
  private func improves(_ plot: Plot) -> Bool {
    guard triesLeft > 0, plot != failing else { return false }
    triesLeft -= 1
    return fails(plot)
  }

  private func fails(_ plot: Plot) -> Bool {
    guard !explore(plot).findings.isEmpty else { return false }
    failing = teller.taken
    return true
  }

  private func explore(_ plot: Plot) -> Report {
    var scenario = scenario
    scenario.inputs = plot.flatMap { [$0.count] + $0 }
    let found = Explorer(budget).explore([scenario], numberedFrom: number)
    report.count(found)
    return found
  }
}
