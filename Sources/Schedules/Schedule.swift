/// Everything that it takes to repeat one run. As text, it is a replay token.
package struct Schedule: Equatable, Sendable {
  /// A moment at which the scheduler did something other than the usual.
  package struct Turn: Equatable, Sendable {
    package let step: Int
    package let thread: Int
    /// Whether the thread was passed over for a long time, and not chosen.
    package let holds: Bool

    package init(step: Int, thread: Int, holds: Bool = false) {
      self.step = step
      self.thread = thread
      self.holds = holds
    }
  }

  /// The number of its scenario, among all those of the program.
  package var scenario: Int = 0
  package var turns: [Turn] = []
  /// Whether to leave out the switches that would show nothing new. A search that compares steps
  /// skips those by itself, and needs to see them.
  package var savesSteps: Bool = false
  /// Only a try can tell that a lock is held, so only then is a switch before an unlock needed.
  package var stopsAtUnlocks: Bool = false
  /// Whether another thread may take over at each unguarded read and write.
  package var stopsAtAccesses: Bool = false
  /// The read or write at which to hold its thread, to see whether another one collides with it.
  package var heldAccess: Int?

  /// Whether every other wait for a condition ends without a signal.
  package var wakesWithoutCause: Bool = false
  /// Decides the random numbers that the code draws.
  package var seed: Int = 0
  /// For a scenario that stands for many: which of them it is.
  package var inputs: [Int] = []

  /// The usual schedule of the first scenario.
  package init() {}

  /// Whether no thread is ever interrupted.
  package var isUsual: Bool { turns.isEmpty && heldAccess == nil }

  /// Letters, each with a number. `d4t2` means: four steps later, thread 2 takes a turn.
  package var token: String {
    var text = "s\(scenario)" + (savesSteps ? "q1" : "") + (stopsAtAccesses ? "m1" : "")
    if stopsAtUnlocks { text += "u1" }
    if wakesWithoutCause { text += "w1" }
    if seed != 0 { text += "r\(seed)" }
    text += inputs.map { "i\($0)" }.joined()
    var step = 0
    for turn in turns {
      text += "d\(turn.step - step)\(turn.holds ? "h" : "t")\(turn.thread)"
      step = turn.step
    }
    return text + (heldAccess.map { "a\($0)" } ?? "")
  }
}

extension Schedule {
  package init?(token: String) {
    self.init()
    var step = 0
    let numbers = token.split(whereSeparator: \.isLetter).compactMap { Int32($0) }.map(Int.init)
    for (letter, number) in zip(token.filter(\.isLetter), numbers) {
      switch letter {
      case "s": scenario = number
      case "q": savesSteps = true
      case "u": stopsAtUnlocks = true
      case "m": stopsAtAccesses = true
      case "w": wakesWithoutCause = true
      case "r": seed = number
      case "i": inputs.append(number)
      case "d": step += number
      case "a": heldAccess = number
      default: turns.append(Turn(step: step, thread: number, holds: letter == "h"))
      }
    }
    guard self.token == token, !token.contains("-") else { return nil }
  }
}

extension Schedule: Codable {
  package init(from decoder: any Decoder) throws {
    let container = try decoder.singleValueContainer()
    guard let schedule = Schedule(token: try container.decode(String.self)) else {
      throw DecodingError.dataCorruptedError(in: container, debugDescription: "Not a replay token.")
    }
    self = schedule
  }

  package func encode(to encoder: any Encoder) throws {
    try token.encode(to: encoder)
  }
}
