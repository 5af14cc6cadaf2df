/// Decides which thread takes the next step. It sees only who can run, and what has happened.
protocol Strategy: AnyObject {
  /// - Parameter usual: The thread that the scheduler would choose by itself.
  func choose(among options: [Candidate], usual: Int, after trace: Trace) -> Choice
}

struct Choice {
  var thread: Int
  /// A thread to pass over for a long time from now on, as a slow machine might.
  var held: Int?
}
