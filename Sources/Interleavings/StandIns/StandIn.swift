/// Types with the names and the behaviour of Foundation's, which let the explorer choose the order
/// of events. They work only inside a ``Scenario``.
///
/// Code uses them without being changed once a type alias hides the real type:
///
/// ```swift
/// typealias NSLock = StandIn.NSLock
/// ```
///
/// The `file` and `line` parameters give each step its place in a printed schedule.
public enum StandIn {
  /// What `fatalError`, `precondition` and `assert` do in an explorer program.
  public static func trap(_ message: String, file: StaticString, line: UInt) -> Never {
    Run.current.trap(message, at: Place(file, line))
  }
}

/// State that begins afresh in each run, even in a stand-in that a `static let` keeps.
final class PerRun<State> {
  private let initial: State
  private var state: State
  private var serial: Int = 0

  init(_ initial: State) {
    self.initial = initial
    state = initial
  }

  subscript(run: Run) -> State {
    get { serial == run.serial ? state : initial }
    set { (state, serial) = (newValue, run.serial) }
  }
}
