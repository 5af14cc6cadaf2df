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

  init(of scenario: Scenario, number: Int, budget: Budget) {
    self.scenario = scenario
    self.budget = budget
    report = Report(preemptions: budget.preemptions)
    base.scenario = number
    base.savesSteps = budget.preemptions != nil
    base.stopsAtAccesses = budget.preemptions != nil
  }

  func perform() -> Report {
    let slowSteps = searchInOrder()
    if !report.isExhaustive {
      searchAtRandom()
      slowDownThreads(at: slowSteps)
    }
    if scenario.rules.stop != .afterEveryFault {
      let chosen = witnesses.first(where: endsSearch) ?? witnesses.first
      witnesses = chosen.map { [shortened($0)] } ?? []
    }
    return finish()
  }

  func replay(_ schedule: Schedule) -> Report {
    report.schedules = 1
    report.isExhaustive = false
    keepFaults(of: run(schedule), under: schedule)
    return finish()
  }

  /// Returns the steps of the usual schedule at which a slow thread could matter.
  private func searchInOrder() -> [Int] {
    var tree = TreeSearch(bound: budget.preemptions)
    var slowSteps: [Int] = []
    let mostEffort = budget.preemptions == nil ? budget.effort / 3 : .max
    while !isOver, report.schedules < budget.inOrder, effort < mostEffort, tree.advance() {
      let run = attempt(tree)
      let trace = run.scheduler.trace
      tree.learn(from: trace)
      if report.schedules == 1 { report.output = run.log.output }
      if trace.turns.isEmpty { slowSteps = SlowThread.steps(in: trace) }
      if run.world.hasTriedLock, !base.stopsAtUnlocks {
        base.stopsAtUnlocks = true
        tree = TreeSearch(bound: budget.preemptions)
      }
    }
    report.isComplete = tree.isFinished || isOver
    report.isExhaustive = tree.isFinished && !tree.hasGaps && !isOver
    return slowSteps
  }

  private func searchAtRandom() {
    for seed in 0..<budget.atRandom {
      // However long its runs are, a program gets one search of each manner.
      guard !isOver, effort < budget.effort || seed < 5 else { break }
      attempt(RandomSearch(seed: seed, steps: min(longestRun, 500)))
      report.randomSchedules += 1
    }
  }

  private func slowDownThreads(at steps: [Int]) {
    let mostEffort = effort + budget.effortForSlowThreads
    for step in steps where !isOver && effort < mostEffort { attempt(SlowThread(from: step)) }
  }

  @discardableResult
  private func attempt(_ strategy: any Strategy) -> Run {
    report.schedules += 1
    let run = run(base, by: strategy)
    longestRun = max(longestRun, run.scheduler.trace.steps)
    keepFaults(of: run, under: base)
    for suspect in run.races.suspects where !isOver {
      guard !witnesses.contains(where: \.seen.fault.isRace) else { break }
      confirm(suspect.first, racesWith: suspect.second, in: run.scheduler.trace)
    }
    return run
  }

  /// Repeats a run up to the first access, holds its thread there, and leads the others on.
  private func confirm(
    _ first: RaceDetector.Access, racesWith second: RaceDetector.Access, in earlier: Trace
  ) {
    let heldKey = earlier.keys[first.thread]
    let pair = [heldKey, first.number.inThread, earlier.keys[second.thread]]
    suspicions[pair, default: 0] += 1
    // A pair that has been cleared is tried ever more rarely.
    guard suspicions[pair]?.nonzeroBitCount == 1 else { return }
    var schedule = base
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
      scenario, schedule: schedule, strategy: strategy ?? Replay(schedule.turns), detail: detail)
    effort += run.scheduler.effort + run.log.count / 4
    return run
  }

  private func keepFaults(of run: Run, under schedule: Schedule) {
    report.obstacle = run.faults.obstacle ?? report.obstacle
    for new in witnesses(in: run, under: schedule) {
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
    var effort = 0
    while index >= 0, effort < Budget.effortForShortening {
      var shorter = best.schedule
      shorter.turns.remove(at: index)
      let run = run(shorter)
      effort += run.scheduler.effort + (run.scheduler.canAbandonLast ? 0 : 2_000)
      let same = witnesses(in: run, under: shorter).first { $0.seen.fault == best.seen.fault }
      if let same, same.length < best.length { best = same }
      index = min(index, best.schedule.turns.count) - 1
    }
    return best
  }

  /// Runs each witness again, this time paying for a record of every step.
  private func finish() -> Report {
    let findings = witnesses.map { witness in
      let run = run(witness.schedule, detail: .steps(total: witness.seen.steps))
      return witness.seen.finding(in: run, replay: witness.schedule)
    }
    report.findings = findings
    return report
  }
}
