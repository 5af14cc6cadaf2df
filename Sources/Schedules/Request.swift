/// What an explored program is asked to do. It reads this from its standard input.
package struct Request: Codable, Equatable, Sendable {
  package enum Action: Codable, Equatable, Sendable {
    /// Tries many schedules.
    case search(Budget)
    /// Runs one schedule.
    case replay(Schedule)
    /// Runs one schedule with a step for each read and write, and records every moment.
    ///
    /// With `choices` it keeps only the schedule's opening, goes on with those threads, and then
    /// stays with the last of them. The opening ends where a script last let everything come to
    /// rest, or `restsBack` rests before that.
    case record(Schedule, choices: [Int]?, restsBack: Int)
  }

  /// Which of the program's parts is meant, if it has several.
  package var entry: String
  package let action: Action
  /// Faults that the search passes over.
  package var allowed: Set<Fault> = []

  package init(_ action: Action, entry: String = "") {
    self.entry = entry
    self.action = action
  }
}

/// What an explored program answers, on descriptor 3: one of these on each line.
package enum Reply: Codable, Sendable {
  case began(scenario: String)
  /// A thread that the explorer doesn't control is about to end the program.
  case crashed(reason: String)
  /// The system refused the explorer a thread, which says nothing about the program.
  case outOfThreads
  case report(Report)
}
