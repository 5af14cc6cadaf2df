import Basics
import Exploring
import Foundation

/// Shows a run in the terminal, and lets keys choose who goes next.
struct StepScreen {
  let heading: String
  let goal: String
  let keyboard: Keyboard

  /// Returns when the player leaves, or has won a game that `endsAtWin`.
  func play(_ game: inout Game, endsAtWin: Bool = false) throws {
    var remarks: [String] = []
    while true {
      let isOver = endsAtWin && game.isWon
      draw(game, after: remarks, showsKeys: !isOver)
      if isOver { return }
      guard let command = nextCommand() else { return }
      switch try game.perform(command) {
      case .done(let moves): remarks = moves
      case .threadCannotRun(let key): remarks = ["Thread \(key) can't run now."]
      case .noEarlierSteps: remarks = ["No earlier step of your code can be shown."]
      case .noFailingOrder: remarks = ["The explorer knows no order that fails."]
      }
    }
  }

  /// Nil when the player leaves.
  private func nextCommand() -> Game.Command? {
    while let key = keyboard.next(), key != "q" {
      switch key {
      case "1"..."9": return key.wholeNumberValue.map { .run(key: $0) }
      case "u": return .undo
      case "r": return .restart
      case "n": return .showNextMove
      case "p": return .showAllMoves
      default: continue
      }
    }
    return nil
  }

  private func draw(_ game: Game, after moves: [String], showsKeys: Bool) {
    let moment = game.stepper.moment
    let help = game.stepper.hasFailingSchedule ? "  p play the failing order  n its next move" : ""
    let undo = game.stepper.hasEarlierSteps ? "earlier steps" : "undo"
    let keys = paragraph(
      "1-9 run a thread  u \(undo)  r restart  q leave\n\(help.trimmed)".trimmed, .faint)
    let head = paragraph(heading, .bold)
    // Below the code, where a small window keeps it in view.
    let aim = [""] + (moment.ending == nil ? paragraph(goal) : [])
    let foot = lines(of: moment) + (showsKeys ? keys : [])
    // The cursor takes a row too.
    let room = Terminal.rows.map { $0 - 1 - head.count - aim.count - foot.count } ?? 34
    let allMoves = moves.flatMap { paragraph($0, .faint) }
    let past = Array(allMoves.suffix(Terminal.rows == nil ? 30 : max(1, (room - 5) / 2)))
    var source = SourceView(moment, of: game.stepper.files).lines(
      fitting: max(5, room - past.count))
    if source.isEmpty { source = paragraph("No thread is in your code now.", .faint) }
    Terminal.clear()
    Terminal.write((head + source + aim + past + foot).map { $0 + "\n" }.joined())
  }

  private func lines(of moment: Moment) -> [String] {
    var lines = moment.lastMove.map { paragraph($0, .faint) } ?? []
    for thread in moment.threads {
      let label = thread.key.map { thread.canRun ? "[\($0)]" : " \($0) " } ?? " - "
      lines += paragraph("\(label) \(thread.name): \(thread.state)", thread.canRun ? nil : .faint)
    }
    lines += moment.values.flatMap { paragraph("    \($0.text)", $0.hasChanged ? .yellow : nil) }
    lines += moment.operations.flatMap { paragraph("    \($0)", .blue) }
    if !moment.output.isEmpty {
      lines += moment.output.asOutput.suffix(6).flatMap { paragraph($0) }
    }
    guard let ending = moment.ending else { return lines }
    let style: Terminal.Style =
      switch ending {
      case .failed: .red
      case .passed: .green
      case .tooLong: .yellow
      }
    return lines + paragraph(ending.sentence, style)
  }

  private func paragraph(_ text: String, _ style: Terminal.Style? = nil) -> [String] {
    let terminal = Terminal.standard
    return terminal.wrapped(text).lines.map { line in
      style.map { terminal.styled(line, $0) } ?? line
    }
  }
}
