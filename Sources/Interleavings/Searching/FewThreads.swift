import Basics

/// Runs two or three threads among themselves, in a random order, while the others stand still.
///
/// A fault seldom needs more threads than that. But among a hundred, of which most do the same, a
/// search that moves them all will hardly ever let the one that differs run at the right moment.
final class FewThreads: Strategy {
  /// The keys of the threads of a run, in groups that did the same.
  struct Kinds {
    fileprivate let groups: [[Int]]

    /// Nil if there are so few threads that the other searches will do.
    init?(in trace: Trace) {
      guard trace.keys.count > 6 else { return nil }
      var users = [Set<Int>](repeating: [], count: trace.resources)
      for transition in trace.transitions {
        for use in trace.uses[transition.uses] { users[use.resource].insert(transition.thread) }
      }
      // A resource that only a thread and its parent know is different for each, and says nothing.
      var deeds = [[Trace.Use]](repeating: [], count: trace.keys.count)
      for transition in trace.transitions {
        deeds[transition.thread] += trace.uses[transition.uses].map { resource, use in
          (users[resource].count > 2 ? resource : -1, use)
        }
      }
      let threads = Dictionary(grouping: trace.keys.indices.dropFirst()) { thread in
        deeds[thread].map { "\($0.resource) \($0.use)" }
      }
      groups = threads.values.sorted { $0[0] < $1[0] }.map { $0.map { trace.keys[$0] } }
    }
  }

  private var random: SeededGenerator
  private var chosen: Set<Int> = []
  private var haveAllBegun: Bool = false
  /// How seldom it switches between them.
  private let patience: Int

  init(seed: Int, among kinds: Kinds) {
    random = SeededGenerator(seed: UInt64(seed))
    patience = 1 + random.below(4)
    for _ in 0..<(2 + random.below(2)) {
      let group = kinds.groups[random.below(kinds.groups.count)]
      chosen.insert(group[random.below(group.count)])
    }
  }

  func choose(among options: [Candidate], usual: Int, after trace: Trace) -> Choice {
    haveAllBegun = haveAllBegun || chosen.isSubset(of: trace.keys)
    let busy = options.filter(\.isBusy)
    guard haveAllBegun else {
      // Some other thread has yet to start one of them.
      let others = busy.filter { !chosen.contains($0.key) }
      return Choice(thread: (others.first { $0.index == usual } ?? others.first)?.index ?? usual)
    }
    let own = busy.filter { chosen.contains($0.key) }
    guard !own.isEmpty else { return Choice(thread: usual) }
    let current = own.first { $0.index == trace.lastThread }
    let staying = random.below(patience) > 0 ? current : nil
    return Choice(thread: (staying ?? own[random.below(own.count)]).index)
  }
}
