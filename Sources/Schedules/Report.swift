import Basics

/// What an exploration found.
public struct Report: Codable, Equatable, Sendable {
  public var findings: [Finding] = []
  public package(set) var schedules: Int = 0
  /// How many of those were chosen at random, after the ones in order.
  package var randomSchedules: Int = 0
  /// What they cost, as `Budget` counts it.
  package var effort: Int = 0
  /// Whether no schedule is left that could give another result.
  public package(set) var isExhaustive: Bool = true
  /// False if a scenario had more schedules in order than the budget allows.
  public package(set) var isComplete: Bool = true
  /// The bound on the schedules in order, if there was one.
  package let preemptions: Int?
  package var obstacle: Obstacle?
  /// What the code did that the explorer doesn't model.
  package var unchecked: [UncheckedUse] = []
  /// The faults that showed, and that the request has allowed.
  package var allowed: Set<Fault> = []
  /// What the code printed in the first schedule.
  package var output: String = ""
  /// For each rule whose stories were played, the number of the scenario that replays them.
  package var storyScenarios: [StoryRule: Int] = [:]
  /// Why some stories could not be played to their end.
  package var storyObstacle: Obstacle?
  /// If the request was for one.
  package var recording: Recording?

  package init(preemptions: Int? = nil) {
    self.preemptions = preemptions
  }

  /// Counts in the schedules of another search, and takes over its obstacle. Its findings stay out.
  package mutating func count(_ other: Report) {
    schedules += other.schedules
    effort += other.effort
    randomSchedules += other.randomSchedules
    isComplete = isComplete && other.isComplete
    isExhaustive = isExhaustive && other.isExhaustive
    obstacle = obstacle ?? other.obstacle
    storyObstacle = storyObstacle ?? other.storyObstacle
    unchecked += other.unchecked
    allowed.formUnion(other.allowed)
    storyScenarios.merge(other.storyScenarios) { own, _ in own }
  }

  /// How much was tried, as in "84 schedules, with up to 2 pre-emptions".
  public var coverage: String {
    var text = (schedules - randomSchedules).counting("schedule")
    if !isComplete { text = "the first \(text)" }
    if let preemptions, preemptions < .max {
      text += ", with up to \(preemptions.counting("pre-emption"))"
    }
    if randomSchedules > 0 { text += ", and \(randomSchedules) more at random" }
    return text
  }
}

extension Report: CustomStringConvertible {
  public var description: String {
    if let obstacle { return "Not explored, because \(obstacle)." }
    if findings.isEmpty { return "Nothing went wrong in \(coverage)." }
    return findings.map(\.description).joined(separator: "\n\n")
  }
}

/// Why a program could not be explored. That is neither a fault nor a pass.
package struct Obstacle: Codable, CustomStringConvertible, Equatable, Sendable {
  package enum Cause: Codable, Equatable, Sendable {
    /// It called something that has no stand-in.
    case unsupported(String)
    /// It came to a stop that a tool has put in its source, with this number.
    case stop(Int)
    case foreignThread
    case unseenWait
    case tooLong
    case outOfMemory
    /// A story goes on only when all is at rest.
    case spinningThread
    case objectiveC
    case unreadableKeyPath
    /// The request named a schedule or an entry that the program doesn't have.
    case unknownSchedule(String)
  }

  package let cause: Cause
  package let callers: [UInt]
  /// The user's line, once it has been found among the callers.
  package var place: Place?

  package init(_ cause: Cause, callers: [UInt] = []) {
    self.cause = cause
    self.callers = callers
  }

  /// In words that follow "because".
  package var description: String { place.map { "\(reason) (\($0))" } ?? reason }

  private var reason: String {
    switch cause {
    case .unsupported(let what): "it uses \(what)"
    case .stop: "it needs code that was left out"
    case .foreignThread: "it runs code on a thread that the explorer did not start"
    case .unseenWait: "it waits in a call that the explorer can't see into"
    case .tooLong: "one run takes over a million steps, or starts over 3,000 blocks and tasks"
    case .outOfMemory: "its runs need more memory than the explorer may use"
    case .spinningThread: "a thread goes round a loop while it waits. Let it wait for a signal"
    case .objectiveC: "it has Objective-C members, which may rely on automatic key-value observing"
    case .unreadableKeyPath: "it notifies with a key path whose name the explorer can't read"
    case .unknownSchedule(let token): "'\(token)' is not a replay token"
    }
  }
}
