import Schedules

/// A thread that could take the next step, as far as a strategy may know it.
struct Candidate {
  let index: Int
  /// Names the same thread in every schedule.
  let key: Int
  /// How many steps it has taken since it last changed anything.
  let idleSteps: Int
  /// Whether it can go on only by letting its wait run out.
  let isTimingOut: Bool
  /// The identity of the resource that it is about to use.
  let resource: Int?

  var isPolling: Bool { idleSteps > VirtualThread.Activity.mostIdleSteps }
  var isBusy: Bool { !isTimingOut && !isPolling }

  init(_ thread: VirtualThread) {
    index = thread.index
    key = thread.key
    idleSteps = thread.activity.idleSteps
    isTimingOut = thread.activity.isTimingOut
    resource = thread.wait?.resource?.identity
  }
}

/// What one thread did between two moments at which another could have taken over.
struct Transition {
  enum Entry {
    case free
    /// Only a use of its resource can have ended its wait.
    case afterWait
    /// Its time was up, or it had waited for the others. Anything may have led to that.
    case afterTimeOut
  }

  let thread: Int
  /// Which of the trace's `uses` it made, and which of its `offered` could have run instead.
  var uses: Range<Int>
  let options: Range<Int>
  /// Whether the thread before it could have gone on.
  let couldContinue: Bool
  /// How many resources had been used before it.
  let knownResources: Int
  /// Whether its thread had to wait for something, and so could not have run at any moment.
  let entry: Entry
  /// Whether it comes after everything that went before, as the end of a wait for all does.
  var followsAll: Bool = false
  /// Whether it read or wrote a variable of the code under examination.
  var hasAccess: Bool = false
}

/// The choices of one run, and what came of each. A strategy only reads it.
final class Trace {
  typealias Use = (resource: Int, use: Resource.Use)

  /// How many transitions there have been. Only the first few thousand are recorded.
  private(set) var steps: Int = 0
  private(set) var transitions: [Transition] = []
  private(set) var uses: [Use] = []
  private(set) var offered: [Candidate] = []
  /// The waits that had not ended when the run did.
  var unfinished: [(thread: Int, resource: Int)] = []
  /// The thread that took the latest step.
  private(set) var lastThread: Int?
  /// By thread.
  var keys: [Int] = []
  /// Where this run left the usual course, which is all that it takes to repeat it.
  var turns: [Schedule.Turn] = []
  /// Whether a choice was not the strategy's to make, or something is missing from `transitions`.
  var hasGaps: Bool = false
  /// How many resources have been used.
  var resources: Int = 0

  private(set) var capacity: Int = RunLimits().searchedSteps
  private let mostOffered: Int = RunLimits().searchedChoices

  func begin(
    _ thread: Int, among options: [Candidate], couldContinue: Bool, entry: Transition.Entry
  ) {
    defer { steps += 1 }
    lastThread = thread
    if offered.count > mostOffered { capacity = min(capacity, steps) }
    guard steps < capacity else {
      hasGaps = true
      return
    }
    let start = offered.count
    offered += options
    transitions.append(
      Transition(
        thread: thread, uses: uses.count..<uses.count, options: start..<offered.count,
        couldContinue: couldContinue, knownResources: resources, entry: entry))
  }

  func add(_ use: Use) {
    guard steps <= capacity else { return }
    uses.append(use)
    transitions[steps - 1].uses = transitions[steps - 1].uses.lowerBound..<uses.count
  }

  /// Sets a flag of the current transition.
  func note(_ flag: WritableKeyPath<Transition, Bool>) {
    if steps <= capacity { transitions[steps - 1][keyPath: flag] = true }
  }
}
