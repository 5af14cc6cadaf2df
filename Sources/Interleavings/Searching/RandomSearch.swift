import Basics

/// Chooses at random, in one of several ways, since each finds faults that the others miss.
final class RandomSearch: Strategy {
  private enum Manner: CaseIterable {
    /// Any thread, at every step.
    case walk
    /// Each thread has a rank, and the highest runs. At a few steps the running one drops to the
    /// bottom. This is PCT.
    case ranked
    /// A rank is drawn again whenever the thread's resource has just been used. This is POS.
    case reranked
  }

  private var random: SeededGenerator
  private let manner: Manner
  private let drops: Set<Int>
  /// A step at which to make one thread very slow, so that loops with a time limit run out.
  private let slowStep: Int?
  /// Otherwise nearly every run would take the path of a time-out.
  private let timersComeLast: Bool
  private var lastResource: Int?
  /// By thread.
  private var ranks: [Int?] = []

  /// - Parameter steps: About how many steps a run takes.
  init(seed: Int, steps: Int) {
    var random = SeededGenerator(seed: UInt64(seed))
    manner = [.reranked, .ranked, .reranked, .ranked, .walk][seed % 5]
    drops = Set((0..<random.below(6)).map { _ in random.below(steps) })
    slowStep = seed % 16 == 7 ? random.below(steps) : nil
    timersComeLast = random.below(2) == 0
    self.random = random
  }

  func choose(among options: [Candidate], usual: Int, after trace: Trace) -> Choice {
    while ranks.count < trace.keys.count { ranks.append(nil) }
    if manner == .ranked, drops.contains(trace.steps), let last = trace.lastThread {
      ranks[last] = -trace.steps
    }
    var best: (option: Candidate, rank: Int)?
    for option in options where !option.isPolling && !(option.isTimingOut && timersComeLast) {
      if needsNewRank(option, after: trace) { ranks[option.index] = random.below(1 << 30) }
      if let rank = ranks[option.index], rank > best?.rank ?? .min { best = (option, rank) }
    }
    let chosen = best?.option ?? options.first { $0.index == usual }
    lastResource = chosen?.resource
    let held = trace.steps == slowStep ? options[random.below(options.count)].index : nil
    return Choice(thread: chosen?.index ?? usual, held: held)
  }

  private func needsNewRank(_ option: Candidate, after trace: Trace) -> Bool {
    guard ranks[option.index] != nil, manner != .walk else { return true }
    // A step that uses nothing is no reason to think again.
    guard manner == .reranked, lastResource != nil else { return false }
    return option.index == trace.lastThread || option.resource == lastResource
  }
}
