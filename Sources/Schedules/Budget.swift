/// How much a search may try, for each scenario. Every limit of the explorer is in this file.
///
/// None is counted in seconds, so the same files give the same report on every machine. Effort is a
/// count that grows as a run's real time does: a step costs 1, and a switch of threads 8 more.
package struct Budget: Codable, Equatable, Sendable {
  /// How often a schedule in order may stop a thread that could have gone on. Nil for no bound:
  /// the search then skips the orders that can't differ.
  package var preemptions: Int?
  /// The most schedules in order. Those that differ least from the usual one come first.
  package var inOrder: Int
  /// The most seeded random schedules, which follow unless those in order covered everything.
  package var atRandom: Int = 0
  /// So that a program with long runs gets fewer schedules. Without a bound on pre-emptions, those
  /// in order may use a third of it.
  package var effort: Int = 6_000_000
  /// Further effort, for schedules that stop one thread at its use of a variable for as long as
  /// any other can run.
  package var effortForSlowThreads: Int = 0

  package init(preemptions: Int?, inOrder: Int, atRandom: Int = 0) {
    self.preemptions = preemptions
    self.inOrder = inOrder
    self.atRandom = atRandom
  }

  private init(effort: Int) {
    self.init(preemptions: nil, inOrder: 1_000, atRandom: 1_000)
    self.effort = effort
    effortForSlowThreads = effort / 2
  }

  /// For a whole program, about which nothing is known.
  package static let program = Budget(preemptions: nil, inOrder: 4_000, atRandom: 8_000)
  /// For a scenario that orders most events itself, so that its few choices soon repeat themselves.
  package static let scripted = Budget(effort: 100_000)
  /// For a short scenario in which a few threads race.
  package static let race = Budget(effort: 400_000)
  /// For a few calls on one object.
  package static let object = Budget(preemptions: 2, inOrder: 20_000, atRandom: 100)
  /// For an object that does long work.
  package static let busyObject = Budget(preemptions: 2, inOrder: 2_000, atRandom: 50)

  /// The effort for making a failing schedule shorter.
  package static let effortForShortening: Int = 600_000
}

/// What one run may take, whatever the budget.
package struct RunLimits: Sendable {
  /// Beyond these, the program is not explored.
  package let steps: Int = 1_000_000
  package let threads: Int = 3_000
  /// Beyond these, it is taken to be endless: steps that change nothing, and waits that run out.
  package let idleSteps: Int = 100_000
  package let timeOuts: Int = 20_000
  /// The search in order varies only so many of the first steps.
  package let searchedSteps: Int = 5_000
  /// The moments of a recording.
  package let frames: Int = 1_500

  package init() {}
}
