import Schedules

/// Ends a run in which a loop goes on and on, while no other thread can end it.
package enum LoopCounter {
  /// So many turns make a lap, and only then is the run looked at.
  private static let lap: Int = 4_096
  /// Since any thread last used a stand-in.
  nonisolated(unsafe) private static var turns: Int = 0
  nonisolated(unsafe) private static var laps: Int = 0
  nonisolated(unsafe) private static var firstStep: Int = 0
  /// Since the last `print`.
  nonisolated(unsafe) private static var hasUsedVariable: Bool = false
  /// Since the run began.
  nonisolated(unsafe) private static var allTurns: Int = 0
  /// The thread that has been alone at the end of every lap since this step.
  nonisolated(unsafe) private static var loner: (thread: Int, since: Int)?

  static func beginRun() {
    useStandIn()
    (allTurns, loner, hasUsedVariable) = (0, nil, false)
  }

  static func useStandIn() { (turns, laps) = (0, 0) }

  // Each of these counts as the turns of an empty loop that take as long.
  static func startThread() { turns += 1_024 }

  static func access() {
    turns += 8
    hasUsedVariable = true
  }

  /// A loop that looks at a variable may be waiting, and a `print` must not change its verdict.
  static func print() {
    if !hasUsedVariable { turns += 64 }
    hasUsedVariable = false
  }

  package static func turn() {
    turns += 1
    allTurns += 1
    guard turns >= lap || allTurns.isMultiple(of: lap), let run = Run.ofThisThread else { return }
    guard turns >= lap ? hasTurnedTooOften(in: run) : hasTakenTooManySteps(in: run) else { return }
    // As after a trap, the search then repeats the run only a few times.
    run.scheduler.canAbandonLast = false
    run.neverEnds()
  }

  /// For a loop that uses no lock, queue or the like.
  private static func hasTurnedTooOften(in run: Run) -> Bool {
    turns = 0
    laps += 1
    let step = run.scheduler.trace.steps
    if laps == 1 { firstStep = step }
    // A loop that looks at a variable lets others run, and one of them may still end it.
    return laps * lap > RunLimits().turnsOfLoops && (step == firstStep || isAlone(in: run))
  }

  /// For a loop that uses them. In a large story, a correct answer may take as many steps.
  private static func hasTakenTooManySteps(in run: Run) -> Bool {
    guard !run.rules.waitsForLongLoops, isAlone(in: run) else {
      loner = nil
      return false
    }
    let now = (thread: run.running.index, since: run.scheduler.trace.steps)
    guard let loner, loner.thread == now.thread else {
      Self.loner = now
      return false
    }
    return now.since - loner.since > RunLimits().stepsOfLoops
  }

  private static func isAlone(in run: Run) -> Bool {
    run.scheduler.live.allSatisfy { thread in
      thread === run.running
        || thread.wait?.isOver?() == false && run.scheduler.clock.deadline(of: thread.wait) == nil
    }
  }
}
