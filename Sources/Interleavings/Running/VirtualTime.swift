/// The scheduler's clock. It moves on when a wait runs out, and a little whenever it is read.
struct VirtualTime {
  /// It doesn't begin at 0, which Dispatch takes to mean "now".
  var now: Nanoseconds = 1_000_000_000
  private(set) var timeOuts: Int = 0
  /// Whether long waits never run out.
  var holdsLongWaits: Bool = false

  /// Once so many waits have run out, the run ends as soon as nothing but timers is left.
  var lastTimeOut: Int = .max
  var isStopped: Bool = false

  var isWindingDown: Bool { timeOuts >= lastTimeOut && !isStopped }

  /// Moves on, because a wait has run out.
  mutating func pass(to deadline: Nanoseconds) {
    now = max(now, deadline) + 1_000
    timeOuts += 1
  }

  /// When `wait` can run out.
  func deadline(of wait: Wait?) -> Nanoseconds? {
    guard !isStopped, let wait, case .until(let deadline) = wait.patience else { return nil }
    return holdsLongWaits && wait.isLong ? nil : deadline
  }
}
