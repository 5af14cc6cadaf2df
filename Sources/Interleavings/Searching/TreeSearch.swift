/// Goes through the schedules in order, beginning with those that differ least from the usual one.
///
/// With a bound, it tries every choice at every step, up to that many pre-emptions. Without one,
/// it tries another choice only where that reverses two steps that use the same resource, and so
/// skips the orders that can't differ. That is dynamic partial-order reduction, with sleep sets.
final class TreeSearch: Strategy {
  /// A thread's next step, which has already been tried from here. Until some step conflicts with
  /// it, to take it would only repeat an earlier schedule.
  private struct Sleeper {
    let thread: Int
    let uses: [Trace.Use]
    /// Resources from this number on were new, and may have other numbers in another run.
    let firstNew: Int
  }

  /// The state after some choices.
  private final class Node {
    let parent: Node?
    /// The choice that led here.
    let thread: Int
    let cost: Int
    var asleep: [Sleeper] = []
    var tried: [Sleeper] = []
    /// The choices that have been made from here, or are waiting to be.
    var claimed: [Int] = []

    init(parent: Node?, thread: Int, cost: Int) {
      self.parent = parent
      self.thread = thread
      self.cost = cost
    }
  }

  /// Whether a schedule was left out that may differ from all that were tried.
  private(set) var hasGaps: Bool = false
  private let bound: Int?
  /// By cost: the states whose future has not been seen yet.
  private var untried: [[Node]] = [[Node(parent: nil, thread: 0, cost: 0)]]
  /// The states that the current run goes through.
  private var path: [Node] = []
  private var opening: Int = 0
  /// From this step on, the current run only repeats earlier ones.
  private var repeatsFrom: Int = .max

  init(bound: Int?) {
    self.bound = bound
  }

  var isFinished: Bool { untried.allSatisfy(\.isEmpty) }

  /// Moves on to the next schedule, if there is one.
  func advance() -> Bool {
    guard let cost = untried.firstIndex(where: { !$0.isEmpty }) else { return false }
    path = sequence(first: untried[cost].removeLast(), next: \.parent).reversed()
    opening = path.count - 1
    repeatsFrom = .max
    return true
  }

  func choose(among options: [Candidate], usual: Int, after trace: Trace) -> Choice {
    Choice(thread: thread(among: options, usual: usual, after: trace))
  }

  private func thread(among options: [Candidate], usual: Int, after trace: Trace) -> Int {
    let depth = trace.steps
    if depth < opening {
      if let planned = options.first(where: { $0.index == path[depth + 1].thread }) {
        return planned.index
      }
      // The program has acted differently this time, perhaps because of an address or a hash.
      hasGaps = true
      repeatsFrom = 0
    }
    guard depth < min(repeatsFrom, trace.capacity) else { return usual }
    if depth > opening {
      let thread = trace.transitions[depth - 1].thread
      path.append(Node(parent: path[depth - 1], thread: thread, cost: path[depth - 1].cost))
    }
    guard bound == nil, depth > 0 else { return usual }
    let latest = trace.uses[trace.transitions[depth - 1].uses]
    let asleep = (path[depth - 1].asleep + path[depth - 1].tried).filter { !wakes($0, latest) }
    path[depth].asleep = asleep
    func isAwake(_ thread: Int) -> Bool { !asleep.contains { $0.thread == thread } }
    if isAwake(usual) { return usual }
    let awake = options.filter { isAwake($0.index) }
    if awake.isEmpty { repeatsFrom = depth }
    return (awake.first(where: \.isBusy) ?? awake.first)?.index ?? usual
  }

  /// Finds, in the run that has just ended, the choices that are still worth trying.
  func learn(from trace: Trace) {
    if trace.hasGaps { hasGaps = true }
    let known = min(path.count, trace.transitions.count, repeatsFrom)
    let first = max(0, opening - 1)
    guard first < known else { return }
    for depth in first..<known {
      let transition = trace.transitions[depth]
      if depth >= opening { path[depth].claimed.append(transition.thread) }
      if let bound {
        if depth >= opening { claimAll(at: depth, upTo: bound, in: trace) }
      } else {
        let uses = trace.uses[transition.uses].filter(\.use.mayRace)
        path[depth].tried.append(
          Sleeper(thread: transition.thread, uses: uses, firstNew: transition.knownResources))
      }
    }
    guard bound == nil else { return }
    // Even where the run only repeats an earlier one, a wait may be the rival of an earlier step.
    Causality.findReversals(in: trace, from: first) { [self] depth, reversal in
      guard depth < known else { return }
      for option in trace.offered[trace.transitions[depth].options] {
        if case .thread(let thread) = reversal, thread != option.index { continue }
        claim(option, at: depth, cost: path[depth].cost + 1)
      }
    }
  }

  private func claimAll(at depth: Int, upTo bound: Int, in trace: Trace) {
    let transition = trace.transitions[depth]
    let options = trace.offered[transition.options]
    let isAnyBusy = options.contains { !$0.isTimingOut }
    for option in options where option.index != transition.thread {
      let preempts = transition.couldContinue || option.isTimingOut && isAnyBusy
      let cost = path[depth].cost + (preempts ? 1 : 0)
      if cost <= bound { claim(option, at: depth, cost: cost) } else { hasGaps = true }
    }
  }

  private func claim(_ option: Candidate, at depth: Int, cost: Int) {
    let node = path[depth]
    guard !node.claimed.contains(option.index),
      !node.asleep.contains(where: { $0.thread == option.index })
    else { return }
    // A loop can always poll once more, so this is where the search stops following it.
    guard !option.isPolling else {
      hasGaps = true
      return
    }
    node.claimed.append(option.index)
    while untried.count <= cost { untried.append([]) }
    untried[cost].append(Node(parent: node, thread: option.index, cost: cost))
  }

  private func wakes(_ sleeper: Sleeper, _ uses: ArraySlice<Trace.Use>)
    -> Bool
  {
    for (resource, use) in uses where use.mayRace {
      for own in sleeper.uses where use != .look || own.use != .look {
        if min(resource, sleeper.firstNew) == min(own.resource, sleeper.firstNew) { return true }
      }
    }
    return false
  }
}
