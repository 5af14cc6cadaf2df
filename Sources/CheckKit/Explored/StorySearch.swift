import Schedules

/// Plays the stories of one check, and makes one that fails as short as it can.
final class StorySearch {
  private let rule: StoryRule
  private let variety: Int
  private let play: (Plot, Teller) throws -> Void
  /// Of the latest run. It outlives a run that hangs or crashes.
  private var teller = Teller()
  private var number: Int = 0
  private var report = Report()
  private var isOver: Bool = false
  /// The plainest story that is known to fail, and how its schedules are chosen.
  private var failing: Plot = []
  private var budget: Budget = .story(atRandom: 0, seed: 0)
  private var restlessLeft: Int = Budget.restlessStories
  private var echoesLeft: Int = Budget.echoingStories
  private var movesLeft: Int = Budget.movesForShrinking

  init(rule: StoryRule, variety: Int, play: @escaping (Plot, Teller) throws -> Void) {
    self.rule = rule
    self.variety = variety
    self.play = play
  }

  /// It takes its story from the schedule: the rule's rank, and then each step's length and numbers.
  var scenario: Scenario {
    var scenario = CheckRun.scenario("", findsDataRaces: false) { [self] in
      var numbers = Run.current.inputs[...]
      teller = Teller(rule: numbers.popFirst() ?? 0)
      var plot: Plot = []
      while let length = numbers.popFirst() {
        plot.append(Array(numbers.prefix(length)))
        numbers = numbers.dropFirst(length)
      }
      try play(plot, teller)
    }
    scenario.rules.waitsForLongLoops = true
    scenario.rules.ordersAccesses = false
    return scenario
  }

  func perform(numbered number: Int) -> Report {
    self.number = number
    report.storyScenarios[rule] = number
    var maker = PlotMaker(seed: rule.rank)
    for batch in Budget.stories(variety: variety) where !isOver { play(batch, from: &maker) }
    return report
  }

  private func play(_ batch: StoryBatch, from maker: inout PlotMaker) {
    var played = 0
    let before = report.effort
    // Many moves have no count, so it may take several tries to make a story large.
    for index in 0..<batch.count * 3 where played < batch.count {
      guard !isOver, report.effort - before < batch.effort else { return }
      budget = .story(atRandom: batch.atRandom, seed: index)
      let isFailing = fails(maker.plot(batch.shape, number: index))
      if teller.size >= batch.leastSize { played += 1 }
      if teller.isRestless { restlessLeft -= 1 }
      if report.obstacle != nil {
        isOver = true
      } else if isFailing {
        lookIntoFailure()
      } else if teller.isRestless {
        report.storyObstacle = Obstacle(.spinningThread)
      }
      if restlessLeft <= 0 { isOver = true }
    }
  }

  /// A story that already fails under an earlier rule is only advice here, and the search goes on.
  private func lookIntoFailure() {
    let isFirst = report.findings.isEmpty
    guard isFirst || teller.blamed == rule.rank else { return }
    shrink()
    isOver = movesLeft <= 0
    // Unless it is as short as it can be, it may be the earlier rule's fault again.
    guard isFirst || !isOver, let finding = explain() else { return }
    if isFirst || finding.severity == .fault { report.findings = [finding] }
    echoesLeft -= 1
    if finding.severity == .fault || echoesLeft == 0 { isOver = true }
  }

  /// The failing story under the first rule that it breaks.
  private func explain() -> Finding? {
    _ = explore(failing, under: rule.rank)
    let ranks = min(teller.blamed, rule.rank)..<rule.rank
    var broken = rule
    broken.rank = ranks.first { !explore(failing, under: $0).findings.isEmpty } ?? rule.rank
    budget.explainsFindings = true
    var finding = explore(failing, under: broken.rank).findings.first
    finding?.story = FailingStory(sentences: teller.sentences, rule: broken)
    finding?.severity = broken == rule ? .fault : .advice
    return finding
  }

  /// Leaves out steps, and then lowers numbers, until neither helps.
  private func shrink() {
    // A shorter story meets other choices of thread, so it needs more tries to fail again.
    if budget.atRandom > 0 { budget.atRandom = 5 }
    var before: Plot = []
    while before != failing {
      before = failing
      for length in [48, 12, 4, 3, 2, 1] { leaveOut(length) }
      improves(failing.map { [0] + $0.dropFirst() })
      // One of several uses may fail by itself.
      let plot = failing
      for use in Set(plot.compactMap(\.first)).sorted() where use > 0 && plot == failing {
        improves(plot.filter { $0.first == use }.map { [0] + $0.dropFirst() })
      }
      for (step, numbers) in failing.enumerated() {
        for place in numbers.indices.dropFirst() { lower(step, place) }
      }
    }
  }

  private func leaveOut(_ length: Int) {
    let starts = stride(from: failing.count - length, through: 0, by: length > 4 ? -length : -1)
    for start in starts where start + length <= failing.count && length < failing.count {
      var plot = failing
      plot.removeSubrange(start..<start + length)
      improves(plot)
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
    guard movesLeft > 0, plot != failing else { return false }
    let before = report.effort
    defer {
      let cost = max(teller.size, (report.effort - before) / 300)
      movesLeft -= cost + (teller.isRestless ? 1_000 : 10)
    }
    return fails(plot)
  }

  private func fails(_ plot: Plot) -> Bool {
    guard !explore(plot, under: rule.rank).findings.isEmpty else { return false }
    failing = teller.taken
    return true
  }

  private func explore(_ plot: Plot, under rank: Int) -> Report {
    var scenario = scenario
    scenario.inputs = [rank] + plot.flatMap { [$0.count] + $0 }
    var found = Explorer(budget).explore([scenario], numberedFrom: number)
    // The limits of a run are a budget too: a large story counts as far as it has come.
    if found.obstacle?.cause == .tooLong, teller.size > 50 { found.obstacle = nil }
    report.count(found)
    return found
  }
}
