import Schedules

/// The exploration of one scenario.
final class Search {
  /// A schedule under which a fault showed.
  private struct Witness {
    let seen: SeenFault
    let schedule: Schedule

    var length: (Int, Int) { (schedule.turns.count, seen.steps) }
  }

  private let scenario: Scenario
  private let budget: Budget
  /// What all its schedules have in common.
  private var base = Schedule()
  private var report: Report
  private var witnesses: [Witness] = []
  /// How often each pair of accesses has been suspected of a race.
  private var suspicions: [[Int]: Int] = [:]
  private var effort: Int = 0
  private var longestRun: Int = 0
  private var isOver: Bool = false

  private let allowed: Set<Fault>
  private let unchecked = UncheckedLog()
  /// The run under the usual schedule.
  private var usual: Trace?
  private var hasWaitedForCondition: Bool = false

  init(of scenario: Scenario, number: Int, budget: Budget, allowing allowed: Set<Fault> = []) {
    self.scenario = scenario
    self.budget = budget
    self.allowed = allowed
    report = Report(preemptions: budget.preemptions)
    base.scenario = number
    base.inputs = scenario.inputs
    base.savesSteps = budget.preemptions != nil
    base.stopsAtAccesses = budget.preemptions != nil
  }

  func perform() -> Report {
    if budget.inOrder == 0 { attempt(Replay([]), under: base) }
    searchInOrder(upTo: budget.inOrder, wakingWithoutCause: false)
    if hasWaitedForCondition {
      // A correct program does nothing new then, so a short search is enough for one that is long.
      let more = report.isComplete ? budget.inOrder - report.schedules : 0
      searchInOrder(upTo: max(more, budget.inOrder / 10), wakingWithoutCause: true)
    }
    if unchecked.has(.randomNumber) || !report.allowed.isEmpty { report.isExhaustive = false }
    if !report.isExhaustive {
      runFewThreads()
      searchAtRandom()
      slowDownThreads()
    }
    if scenario.rules.stop != .afterEveryFault {
      let chosen = witnesses.first(where: endsSearch) ?? witnesses.first
      witnesses = chosen.map { [budget.explainsFindings ? shortened($0) : $0] } ?? []
    }
    return finish()
  }

  func replay(_ schedule: Schedule) -> Report {
    report.schedules = 1
    report.isExhaustive = false
    keepFaults(of: run(schedule), under: schedule)
    return finish()
  }

  private func searchInOrder(upTo count: Int, wakingWithoutCause: Bool) {
    var tree = TreeSearch(bound: budget.preemptions)
    let last = report.schedules + count
    let mostEffort = budget.preemptions == nil ? effort + budget.effort / 3 : .max
    while !isOver, report.schedules < last, effort < mostEffort, tree.advance() {
      var schedule = base
      schedule.wakesWithoutCause = wakingWithoutCause
      let run = attempt(tree, under: schedule)
      tree.learn(from: run.scheduler.trace)
      if report.schedules == 1 { report.output = run.log.output }
      if run.scheduler.trace.turns.isEmpty, !wakingWithoutCause { usual = run.scheduler.trace }
      if makeStepsFiner(after: run) { tree = TreeSearch(bound: budget.preemptions) }
    }
    report.isComplete = report.isComplete && (tree.isFinished || isOver)
    report.isExhaustive = report.isExhaustive && tree.isFinished && !tree.hasGaps && !isOver
  }

  /// Some switches matter only to some programs. Returns whether this has turned out to be one.
  private func makeStepsFiner(after run: Run) -> Bool {
    let before = base
    if run.world.hasTriedLock { base.stopsAtUnlocks = true }
    // A race that is allowed can still lead to another fault.
    if report.allowed.contains(where: \.isRace) { base.stopsAtAccesses = true }
    return base != before
  }

  private func searchAtRandom() {
    let mostEffort = max(budget.effort, effort + budget.effort / 2)
    for number in 0..<max(0, budget.atRandom - report.randomSchedules) {
      // However long its runs are, a program gets one search of each manner.
      guard !isOver, effort < mostEffort || number < 5 else { break }
      let seed = budget.seed &* 1_000_003 &+ number
      var schedule = base
      schedule.wakesWithoutCause = hasWaitedForCondition && number % 4 == 3
      if unchecked.has(.randomNumber) { schedule.seed = 1 + seed % 1_000_000_000 }
      attempt(RandomSearch(seed: seed, steps: min(longestRun, 500)), under: schedule)
      report.randomSchedules += 1
    }
  }

  private func runFewThreads() {
    guard budget.effortForFewThreads > 0, let kinds = usual.flatMap(FewThreads.Kinds.init) else {
      return
    }
    let mostEffort = effort + budget.effortForFewThreads
    for number in 0..<budget.atRandom / 4 where !isOver && effort < mostEffort {
      attempt(FewThreads(seed: budget.seed &* 1_000_003 &+ number, among: kinds), under: base)
      report.randomSchedules += 1
    }
  }

  private func slowDownThreads() {
    let mostEffort = effort + budget.effortForSlowThreads
    for step in usual.map(SlowThread.steps) ?? [] where !isOver && effort < mostEffort {
      attempt(SlowThread(from: step), under: base)
    }
  }

  @discardableResult
  private func attempt(_ strategy: any Strategy, under schedule: Schedule) -> Run {
    report.schedules += 1
    let run = run(schedule, by: strategy)
    hasWaitedForCondition = hasWaitedForCondition || run.world.hasWaitedForCondition
    longestRun = max(longestRun, run.scheduler.trace.steps)
    keepFaults(of: run, under: schedule)
    for suspect in run.races.suspects where !isOver {
      let known = witnesses.map(\.seen.fault) + report.allowed
      guard !known.contains(where: \.isRace) else { break }
      confirm(suspect.first, racesWith: suspect.second, in: run)
    }
    return run
  }

  /// Repeats a run up to the first access, holds its thread there, and leads the others on.
  private func confirm(
    _ first: RaceDetector.Access, racesWith second: RaceDetector.Access, in suspect: Run
  ) {
    let earlier = suspect.scheduler.trace
    let heldKey = earlier.keys[first.thread]
    let pair = [heldKey, first.number.inThread, earlier.keys[second.thread]]
    suspicions[pair, default: 0] += 1
    // A pair that has been cleared is tried ever more rarely.
    guard suspicions[pair]?.nonzeroBitCount == 1 else { return }
    var schedule = suspect.schedule
    schedule.heldAccess = first.number.inRun
    let between = earlier.transitions.prefix(second.transition + 1).dropFirst(first.transition + 1)
    let guide = between.map { earlier.keys[$0.thread] }.filter { $0 != heldKey }
    let opening = earlier.turns.filter { $0.step <= first.transition }
    let strategy = Replay(opening, guide: guide, from: first.transition + 1)
    keepFaults(of: run(schedule, by: strategy), under: schedule)
  }

  private func run(
    _ schedule: Schedule, by strategy: (any Strategy)? = nil, detail: Log.Detail = .counts
  ) -> Run {
    let run = Run(
      scenario, schedule: schedule, strategy: strategy ?? Replay(schedule.turns), detail: detail,
      unchecked: unchecked)
    unchecked.isInFirstRun = false
    // A trap leaves its real thread behind, so there must not be too many.
    effort += run.scheduler.effort + run.log.count / 4 + (run.scheduler.canAbandonLast ? 0 : 2_000)
    // A loop that takes no steps is noticed only after seconds.
    let hasSpun =
      !run.scheduler.canAbandonLast && run.faults.seen.contains { $0.fault == .neverEnds }
    if hasSpun { effort += 1_000_000 }
    return run
  }

  private func keepFaults(of run: Run, under schedule: Schedule) {
    report.obstacle = run.faults.obstacle ?? report.obstacle
    for new in witnesses(in: run, under: schedule) {
      if allowed.contains(new.seen.fault) {
        report.allowed.insert(new.seen.fault)
        continue
      }
      guard let index = witnesses.firstIndex(where: { $0.seen.fault == new.seen.fault }) else {
        witnesses.append(new)
        continue
      }
      if new.length < witnesses[index].length { witnesses[index] = new }
    }
    // Even a search for every fault ends at a hang or a trap, which would hide the others.
    let mayEnd = run.scheduler.isHalted || scenario.rules.stop != .afterEveryFault
    if report.obstacle != nil || mayEnd && witnesses.contains(where: endsSearch) { isOver = true }
  }

  private func endsSearch(_ witness: Witness) -> Bool {
    scenario.rules.stop != .atFirstFaultButRace || !witness.seen.fault.isRace
  }

  private func witnesses(in run: Run, under schedule: Schedule) -> [Witness] {
    run.faults.seen.map { seen in
      var taken = schedule
      taken.turns = run.scheduler.trace.turns.filter { $0.step < seen.transitions }
      return Witness(seen: seen, schedule: taken)
    }
  }

  /// Leaves out every turn without which the fault still shows.
  private func shortened(_ witness: Witness) -> Witness {
    var best = witness
    var index = best.schedule.turns.count - 1
    let mostEffort = effort + Budget.effortForShortening
    while index >= 0, effort < mostEffort {
      var shorter = best.schedule
      shorter.turns.remove(at: index)
      let run = run(shorter)
      let same = witnesses(in: run, under: shorter).first { $0.seen.fault == best.seen.fault }
      if let same, same.length < best.length { best = same }
      index = min(index, best.schedule.turns.count) - 1
    }
    return best
  }

  /// Runs each witness again, this time paying for a record of every step.
  private func finish() -> Report {
    let findings = witnesses.map { witness in
      guard budget.explainsFindings else {
        let seen = witness.seen
        return Finding(
          seen.fault, severity: seen.severity, scenario: scenario.title,
          observation: seen.observation, replay: witness.schedule)
      }
      let run = run(witness.schedule, detail: .steps(total: witness.seen.steps))
      return witness.seen.finding(in: run, replay: witness.schedule)
    }
    report.findings = findings
    report.effort = effort
    report.unchecked = unchecked.uses
    if !unchecked.uses.isEmpty { report.isExhaustive = false }
    return report
  }
}
