import Schedules

/// Follows a schedule as far as it fits the program.
final class Replay: Strategy {
  private var turns: ArraySlice<Schedule.Turn>
  /// The keys of the threads to prefer once the turns have run out, in order.
  private var guide: [Int]
  private let guideStart: Int

  init(_ turns: [Schedule.Turn], guide: [Int] = [], from start: Int = 0) {
    self.turns = turns[...]
    self.guide = guide
    guideStart = start
  }

  func choose(among options: [Candidate], usual: Int, after trace: Trace) -> Choice {
    var choice = Choice(thread: usual)
    while let turn = turns.first, turn.step <= trace.steps {
      turns.removeFirst()
      guard options.contains(where: { $0.index == turn.thread }) else { continue }
      if turn.holds { choice.held = turn.thread } else { choice.thread = turn.thread }
    }
    guard trace.steps >= guideStart else { return choice }
    for (index, key) in guide.enumerated() {
      guard let option = options.first(where: { $0.key == key }) else { continue }
      guide.remove(at: index)
      choice.thread = option.index
      break
    }
    return choice
  }
}
