/// The exploration of one scenario.
final class Search {
  /// A schedule under which a fault showed.
  private struct Witness {
    let sighting: Sighting
    let schedule: Schedule

    var length: (Int, Int) { (schedule.turns.count, sighting.steps) }
  }

  private let scenario: Scenario
  private let explorer: Explorer
  /// What all its schedules have in common.
  private var base = Schedule()
  private var witnesses: [Witness] = []
  /// How often each pair of accesses has been suspected of a race.
  private var suspicions: [[Int]: Int] = [:]
  private var tally: (inOrder: Int, atRandom: Int, effort: Int, longest: Int) = (0, 0, 0, 0)
  private var obstacle: (reason: String, callers: [UInt])?
  private var isOver: Bool = false
  private var isComplete: Bool = false
  private var isExhaustive: Bool = false

  /// What the first run asked to have explored besides, and what it printed.
  private(set) var first: (sequels: [Sequel], output: String) = ([], "")

  init(of scenario: Scenario, number: Int, by explorer: Explorer) {
    self.scenario = scenario
    self.explorer = explorer
    base.scenario = number
    base.savesSteps = explorer.preemptions != nil
    base.stopsAtAccesses = explorer.preemptions != nil
  }

  func perform() {
    var tree = TreeSearch(bound: explorer.preemptions)
    var slowSteps: [Int] = []
    let effortInOrder = explorer.preemptions == nil ? explorer.mostEffort / 3 : .max
    while !isOver, tally.inOrder < explorer.limit, tally.effort < effortInOrder, tree.advance() {
      tally.inOrder += 1
      let run = attempt(tree)
      tree.learn(from: run.scheduler)
      if tally.inOrder == 1 { first = (run.sequels, run.output) }
      if run.scheduler.turns.isEmpty { slowSteps = SlowStrand.steps(in: run.scheduler) }
      if run.world.hasTriedLock, !base.stopsAtUnlocks {
        base.stopsAtUnlocks = true
        tree = TreeSearch(bound: explorer.preemptions)
      }
    }
    isComplete = tree.isFinished || isOver
    isExhaustive = tree.isFinished && !tree.hasGaps && !isOver
    while !isOver, !isExhaustive, tally.atRandom < explorer.randomSchedules,
      tally.effort < explorer.mostEffort || tally.atRandom < 5
    {
      attempt(RandomSearch(seed: tally.atRandom, steps: min(tally.longest, 500)))
      tally.atRandom += 1
    }
    if scenario.kind == .check, !isExhaustive { slowDownStrands(at: slowSteps) }
    guard scenario.kind != .object else { return }
    let chosen = witnesses.first(where: endsSearch) ?? witnesses.first
    witnesses = chosen.map { [shortened($0)] } ?? []
  }

  func replay(_ schedule: Schedule) {
    tally.inOrder = 1
    isComplete = true
    keepFaults(of: run(schedule), under: schedule)
  }

  func add(to report: inout Report) {
    report.schedules += tally.inOrder + tally.atRandom
    report.randomSchedules += tally.atRandom
    report.isComplete = report.isComplete && isComplete
    report.isExhaustive = report.isExhaustive && isExhaustive
    report.obstacle = obstacle?.reason
    report.obstacleCallers = obstacle?.callers ?? []
    for witness in witnesses {
      let sighting = witness.sighting
      let isKnown = report.findings.contains { known in
        known.fault == sighting.fault && (known.severity == .fault || sighting.severity == .advice)
      }
      if !isKnown { report.findings.append(finding(from: witness)) }
    }
  }

  private func slowDownStrands(at steps: [Int]) {
    let mostEffort = tally.effort + explorer.mostEffort / 2
    for step in steps where !isOver && tally.effort < mostEffort {
      attempt(SlowStrand(from: step))
      tally.inOrder += 1
    }
  }

  @discardableResult
  private func attempt(_ strategy: any Strategy) -> Run {
    let run = run(base, by: strategy)
    tally.longest = max(tally.longest, run.scheduler.steps)
    keepFaults(of: run, under: base)
    for suspect in run.memory.suspects where !isOver {
      guard !witnesses.contains(where: \.sighting.fault.isRace) else { break }
      confirm(suspect.first, racesWith: suspect.second, in: run.scheduler)
    }
    return run
  }

  /// Repeats a run up to the first access, holds its strand there, and leads the others on.
  private func confirm(
    _ first: Memory.Access, racesWith second: Memory.Access, in earlier: Scheduler
  ) {
    let pair = [first.strand.key, first.number.inStrand, second.strand.key]
    suspicions[pair, default: 0] += 1
    // A pair that has been cleared is tried ever more rarely.
    guard suspicions[pair]?.nonzeroBitCount == 1 else { return }
    var schedule = base
    schedule.heldAccess = first.number.inRun
    let between = earlier.transitions.prefix(second.transition + 1).dropFirst(first.transition + 1)
    let guide = between.map { earlier.strands[$0.strand].key }.filter { $0 != first.strand.key }
    let opening = earlier.turns.filter { $0.step <= first.transition }
    let strategy = Replay(opening, guide: guide, from: first.transition + 1)
    keepFaults(of: run(schedule, by: strategy), under: schedule)
  }

  private func run(
    _ schedule: Schedule, by strategy: (any Strategy)? = nil, tracing steps: Int? = nil
  )
    -> Run
  {
    let mode = Run.Mode(schedule, tracing: steps)
    let run = Run(scenario, strategy: strategy ?? Replay(schedule.turns), mode: mode)
    tally.effort += run.scheduler.effort + run.stepCount / 4
    return run
  }

  private func keepFaults(of run: Run, under schedule: Schedule) {
    if let reason = run.obstacle { obstacle = (reason, run.world.obstacleCallers) }
    for new in witnesses(in: run, under: schedule) {
      guard let index = witnesses.firstIndex(where: { $0.sighting.fault == new.sighting.fault })
      else {
        witnesses.append(new)
        continue
      }
      if new.length < witnesses[index].length { witnesses[index] = new }
    }
    let isDecided =
      witnesses.contains(where: endsSearch) && (run.isHalted || scenario.kind != .object)
    isOver = isOver || obstacle != nil || isDecided
  }

  private func endsSearch(_ witness: Witness) -> Bool {
    !(scenario.putsRacesLast && witness.sighting.fault.isRace)
  }

  private func witnesses(in run: Run, under schedule: Schedule) -> [Witness] {
    run.sightings.map { sighting in
      var taken = schedule
      taken.turns = run.scheduler.turns.filter { $0.step < sighting.transitions }
      return Witness(sighting: sighting, schedule: taken)
    }
  }

  /// Leaves out every turn without which the fault still shows.
  private func shortened(_ witness: Witness) -> Witness {
    var best = witness
    var index = best.schedule.turns.count - 1
    var effort = 0
    while index >= 0, effort < 600_000 {
      var shorter = best.schedule
      shorter.turns.remove(at: index)
      let run = run(shorter)
      effort += run.scheduler.effort + (run.canAbandonLast ? 0 : 2_000)
      let same = witnesses(in: run, under: shorter).first {
        $0.sighting.fault == best.sighting.fault
      }
      if let same, same.length < best.length { best = same }
      index = min(index, best.schedule.turns.count) - 1
    }
    return best
  }

  /// Runs the schedule again, this time paying for a record of every step.
  private func finding(from witness: Witness) -> Finding {
    let run = run(witness.schedule, tracing: witness.sighting.steps)
    return Finding(witness.sighting, in: run, replay: witness.schedule.token)
  }
}
