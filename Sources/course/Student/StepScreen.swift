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
      draw(game.stepper.moment, of: game.stepper.files, after: remarks)
      if endsAtWin, game.isWon { return }
      let help = game.stepper.hasFailingSchedule ? "p play the failing order  n its next move" : ""
      Console.say("1-9 run a thread  u undo  r restart  q leave\n\(help)".trimmed, .faint)
      guard let command = nextCommand() else { return }
      switch try game.perform(command) {
      case .done(let moves): remarks = moves.suffix(30)
      case .threadCannotRun(let key): remarks = ["Thread \(key) can't run now."]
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

  private func draw(_ moment: Moment, of files: [SourceFile], after moves: [String]) {
    Terminal.clear()
    Console.say(heading + "\n", .bold)
    drawSource(moment, of: files)
    // Below the code, where a small window keeps it in view.
    Console.say(goal + "\n")
    for move in moves + [moment.lastMove].compactMap({ $0 }) { Console.say(move, .faint) }
    for thread in moment.threads {
      let label = thread.key.map { thread.canRun ? "[\($0)]" : " \($0) " } ?? " - "
      Console.say("\(label) \(thread.name): \(thread.state)", thread.canRun ? nil : .faint)
    }
    for operation in moment.operations { Console.say("    \(operation)", .blue) }
    for line in moment.output.isEmpty ? [] : moment.output.asOutput.suffix(6) { Console.say(line) }
    switch moment.ending {
    case .failed(let finding):
      let place = finding.place.map { " (\($0))" } ?? ""
      Console.say("\n✗ \(finding.message)\(place)", .red)
    case .passed: Console.say("\n✓ In this order, nothing went wrong.", .green)
    case .tooLong: Console.say("\nThis run is too long to follow any further.", .yellow)
    case nil: break
    }
  }

  /// All of a short file. Of a longer one, the lines around each thread.
  private func drawSource(_ moment: Moment, of files: [SourceFile]) {
    let terminal = Terminal.standard
    for (index, file) in files.enumerated() {
      let lines = file.shownLines
      let standing = moment.threads.filter { $0.line?.file == index }
      let isWhole = files.count == 1 && lines.count <= 34
      guard isWhole || !standing.isEmpty else { continue }
      if !isWhole { Console.say(file.name, .faint) }
      var previous: Int?
      for (number, code) in zip(1..., lines) {
        let distances = standing.compactMap(\.line).map { abs($0.number - number) }
        guard isWhole || distances.contains(where: { $0 <= 2 }) else { continue }
        if let previous, previous < number - 1 { Console.say("        …", .faint) }
        previous = number
        let keys = moment.keys(atLine: number, inFile: index)
        let margin = String((keys.isEmpty ? "" : "\(keys)▶").suffix(6))
        let head = String.spaces(6 - margin.count) + margin + String(format: "%4d  ", number)
        let row = String((head + Terminal.harmless(code)).prefix(Terminal.columns ?? 200))
        Terminal.write((keys.isEmpty ? row : terminal.styled(row, .yellow)) + "\n")
      }
      Console.say()
    }
  }
}

extension Moment {
  /// The keys of the threads that are about to run a line, as in "13".
  func keys(atLine number: Int, inFile file: Int) -> String {
    let here = threads.filter { $0.line?.file == file && $0.line?.number == number }
    return here.filter(\.hasBegun).compactMap(\.key).map(String.init).joined(separator: ",")
  }
}
