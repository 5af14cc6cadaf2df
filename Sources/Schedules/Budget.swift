/// How much a search may try, for each scenario. Every limit of the explorer is in this file.
///
/// None is counted in seconds, so the same files give the same report on every machine. Effort is a
/// count that grows as a run's real time does: a step costs 1, and a switch of threads 8 more.
package struct Budget: Codable, Equatable, Sendable {
  /// How often a schedule in order may stop a thread that could have gone on. Nil for no bound:
  /// the search then skips the orders that can't differ.
  package var preemptions: Int?
  /// The most schedules in order. Those that differ least from the usual one come first, and
  /// that one is run even if this is 0.
  package var inOrder: Int
  /// The most seeded random schedules, which follow unless those in order covered everything.
  package var atRandom: Int = 0
  /// So that a program with long runs gets fewer schedules. Without a bound on pre-emptions, those
  /// in order may use a third of it.
  package var effort: Int = 6_000_000
  /// Further effort, for schedules that stop one thread at its use of a variable for as long as
  /// any other can run.
  package var effortForSlowThreads: Int = 0
  /// Further effort, if there are many threads, for schedules that run a few of them alone.
  package var effortForFewThreads: Int = 0
  /// Another seed gives other random schedules.
  package var seed: Int = 0
  /// Whether a finding gets its shortest schedule and its steps, which costs many more runs.
  package var explainsFindings: Bool = true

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
  package static var program: Budget {
    var budget = Budget(preemptions: nil, inOrder: 4_000, atRandom: 8_000)
    budget.effortForFewThreads = 3_000_000
    return budget
  }

  /// For one of a package's many tests.
  package static var test: Budget {
    var budget = Budget(preemptions: nil, inOrder: 1_000, atRandom: 2_000)
    (budget.effort, budget.effortForFewThreads) = (1_500_000, 500_000)
    return budget
  }

  /// The same as `program`, but with so many schedules, however long they take.
  package static func program(schedules: Int) -> Budget {
    let inOrder = (schedules + 2) / 3
    var budget = Budget(preemptions: nil, inOrder: inOrder, atRandom: schedules - inOrder)
    budget.effort = .max / 2
    budget.effortForFewThreads = .max / 4
    return budget
  }

  /// For a scenario that orders most events itself, so that its few choices soon repeat themselves.
  package static let scripted = Budget(effort: 100_000)
  /// For a short scenario in which a few threads race.
  package static let race = Budget(effort: 400_000)
  /// For a few calls on one object.
  package static let object = Budget(preemptions: 2, inOrder: 20_000, atRandom: 100)
  /// For an object that does long work.
  package static let busyObject = Budget(preemptions: 2, inOrder: 2_000, atRandom: 50)

  /// For one of many generated stories: the usual schedule, and a few at random.
  package static func story(atRandom: Int, seed: Int) -> Budget {
    var budget = Budget(preemptions: nil, inOrder: 0, atRandom: atRandom)
    budget.seed = seed
    budget.explainsFindings = false
    return budget
  }

  /// The stories for one check. The short ones come first, since they are quick to shrink.
  package static func stories(variety: Int) -> [StoryBatch] {
    [
      StoryBatch(30, .mixed(steps: 8), atRandom: 1),
      StoryBatch(50 * variety, .mixed(steps: 14)),
      StoryBatch(8, .mixed(steps: 24), atRandom: 1),
      StoryBatch(6, .large(count: 12), atRandom: 1),
      StoryBatch(8, .cycle(times: 12)),
      StoryBatch(1, .crowd(uses: 18)),
      StoryBatch(8, .large(count: 70), effort: 60_000),
      StoryBatch(6, .cycle(times: 70), effort: 60_000),
      StoryBatch(10, .large(count: 300), effort: 200_000),
      StoryBatch(3, .cycle(times: 300), effort: 20_000),
    ]
  }

  /// After so many stories in which a thread spins, a check plays no more.
  package static let restlessStories: Int = 3
  /// After so many stories that fail for an earlier check's reason, a check plays no more.
  package static let echoingStories: Int = 4
  /// How many moves and things may be played in all, while failing stories are made shorter.
  package static let movesForShrinking: Int = 15_000

  /// The effort for making a failing schedule shorter.
  package static let effortForShortening: Int = 600_000
}

/// Generated stories of one shape.
package struct StoryBatch: Sendable {
  package enum Shape: Equatable, Sendable {
    /// Up to so many moves, at random.
    case mixed(steps: Int)
    /// A few moves, of which the first ones are about so many things.
    case large(count: Int)
    /// A few moves that are made again and again.
    case cycle(times: Int)
    /// So many uses of the answer, side by side.
    case crowd(uses: Int)
  }

  package let count: Int
  package let shape: Shape
  /// The random schedules for each, after the usual one.
  package let atRandom: Int
  /// Once its stories have cost so much, the rest are left out.
  package let effort: Int

  /// A story counts only if it is about so many things.
  package var leastSize: Int {
    guard case .large(let count) = shape else { return 0 }
    return count
  }

  init(_ count: Int, _ shape: Shape, atRandom: Int = 0, effort: Int = .max) {
    self.effort = effort
    self.count = count
    self.shape = shape
    self.atRandom = atRandom
  }
}

/// What one run may take, whatever the budget.
package struct RunLimits: Sendable {
  /// Beyond these, the program is not explored.
  package let steps: Int = 1_000_000
  package let threads: Int = 3_000
  /// Beyond these, it is taken to be endless: steps that change nothing, and waits that run out.
  package let idleSteps: Int = 100_000
  package let timeOuts: Int = 20_000
  /// In an answer, so is a loop of so many turns without a stand-in. A use of a variable counts as 8.
  package let turnsOfLoops: Int = 5_000_000
  /// And outside stories, a loop that takes so many steps while no other thread can run.
  package let stepsOfLoops: Int = 200_000
  /// The search in order varies only so many of the first steps, and of the choices at them.
  package let searchedSteps: Int = 5_000
  package let searchedChoices: Int = 100_000
  /// How often time passes for background work, such as a repeating timer, once a program's own
  /// function has returned.
  package let lateTimeOuts: Int = 20
  /// Dispatch's pool is taken to have a thread for each of so many blocks that wait at once.
  package let poolThreads: Int = 64
  /// The iterations of `concurrentPerform` that each get a thread.
  package let iterations: Int = 100
  /// The moments of a recording, and the threads in all of them together.
  package let frames: Int = 1_500
  package let threadsInFrames: Int = 30_000

  package init() {}
}
