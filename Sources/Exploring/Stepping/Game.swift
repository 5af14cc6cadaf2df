/// The rules of being the scheduler: what each command does, and when the player has won.
package struct Game {
  package enum Command: Equatable {
    case run(key: Int)
    case undo, restart
    /// The next move of the order that fails, and all the rest of it.
    case showNextMove, showAllMoves
  }

  package enum Outcome {
    /// With the moves before the last, if there were several.
    case done(earlierMoves: [String])
    case threadCannotRun(key: Int)
    case noFailingOrder, noEarlierSteps
  }

  package private(set) var stepper: Stepper
  /// Whether the explorer has made any of the moves so far.
  private var wasHelped: Bool = false

  package init(_ stepper: Stepper) {
    self.stepper = stepper
  }

  /// Whether the player's own moves have made the program fail.
  package var isWon: Bool {
    guard case .failed = stepper.moment.ending else { return false }
    return !wasHelped
  }

  package mutating func perform(_ command: Command) throws -> Outcome {
    var moves: [String?] = []
    switch command {
    case .run(let key):
      guard try stepper.run(key: key) else { return .threadCannotRun(key: key) }
    case .undo where stepper.hasEarlierSteps:
      guard let earlier = try stepper.earlier() else { return .noEarlierSteps }
      stepper = earlier
    case .undo:
      stepper.undo()
    case .restart:
      stepper.restart()
      wasHelped = false
    case .showNextMove, .showAllMoves:
      guard stepper.hasFailingSchedule else { return .noFailingOrder }
      wasHelped = true
      while moves.isEmpty || command == .showAllMoves, stepper.followSchedule() {
        moves.append(stepper.moment.lastMove)
      }
    }
    return .done(earlierMoves: moves.dropLast().compactMap { $0 })
  }
}
