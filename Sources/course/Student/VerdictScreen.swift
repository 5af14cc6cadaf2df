import Basics
import CourseEngine
import Foundation
import Schedules

/// Shows a verdict. A student can fix one problem at a time, so only the first is explained.
struct VerdictScreen {
  enum Extent {
    /// The first failure, and a count of the others.
    case firstFailure
    /// A line for each check, and then the first failure.
    case list
    case everyFailure
  }

  private typealias Result = (check: Check, verdict: CheckVerdict)

  /// The check's title, the reading, the points, the keys and the cursor, with room to wrap.
  private static let rowsAroundFailure: Int = 7

  let verdict: Verdict
  let exercise: Exercise
  var extent: Extent = .list

  private var results: [Result] { Array(zip(exercise.checks, verdict.checks)) }
  private var failures: [Result] { results.filter { $0.verdict.status != .passed } }

  func show() {
    showHeading()
    switch verdict.status {
    case .notStarted:
      Console.say("Not started. \(verdict.message ?? "")")
    case .compileError:
      Console.say("✗ Your code doesn't compile", .red)
      Console.say(verdict.message ?? "", indent: 2)
    case .notJudged:
      Console.say("? Not judged", .yellow)
      Console.say(verdict.message ?? "", indent: 4)
    case .passed, .failed:
      showChecks()
      showSummary()
    }
  }

  private func showHeading() {
    let title = "Exercise \(exercise.id): \(exercise.title)"
    guard [.passed, .failed].contains(verdict.status) else { return Console.say(title, .bold) }
    let progress = "\(results.count - failures.count) of \(results.count) checks"
    let gap = Terminal.standard.width - title.count - progress.count
    Console.say(title + (gap < 2 ? "\n" : .spaces(gap)) + progress, .bold)
  }

  private func showChecks() {
    guard extent != .everyFailure else { return showEveryCheck() }
    for result in results where extent == .list || failures.isEmpty { showLine(result) }
    guard let first = failures.first else {
      let printing = results.first { !$0.verdict.printed.isEmpty }
      for line in printing?.verdict.printed ?? [] { Console.say(line, indent: 4) }
      return
    }
    let printed = first.verdict.printed
    let output = printed.count > 7 ? printed.prefix(6) + ["> …"] : printed[...]
    var shown = first
    // A tall table goes first, or it would push the sentences out of the window.
    if let parts = first.verdict.explanation, let table = parts.table,
      lines(of: parts).count + output.count + Self.rowsAroundFailure > Terminal.rows ?? .max
    {
      Console.say("\nThese steps lead to the failure below:")
      showIndented(table.lastLines(width: ScheduleTable.windowWidth))
      shown.verdict.explanation?.table = nil
    }
    if extent == .list {
      Console.say("\nFix this first: \(first.check.title)", .bold)
    } else {
      Console.say()
      showLine(first)
    }
    explain(shown)
    for line in output { Console.say(line, indent: 4) }
  }

  /// One cause often fails several checks, and prints the same in each. That is shown once.
  private func showEveryCheck() {
    var explained: [String: String] = [:]
    var outputs: Set<[String]> = []
    for result in results {
      showLine(result)
      let message = result.verdict.message
      if result.verdict.status != .passed, let first = explained[message] {
        Console.say("It fails in the same way as \"\(first)\".", .faint, indent: 4)
      } else if result.verdict.status != .passed {
        explained[message] = result.check.title
        explain(result)
      }
      guard outputs.insert(result.verdict.printed).inserted else { continue }
      for line in result.verdict.printed { Console.say(line, indent: 4) }
    }
  }

  private func showLine(_ result: Result) {
    guard result.verdict.status == .passed else {
      return Console.say("✗ \(result.check.title)", .red)
    }
    Console.say("✓ \(result.check.title)", .green)
    guard failures.isEmpty || extent == .everyFailure else { return }
    for note in result.verdict.message.lines where !note.isEmpty {
      // A check's notes tell what happened in turn, so they come one by one.
      if Terminal.isScreen { Thread.sleep(forTimeInterval: 0.3) }
      Console.say(note, indent: 4)
    }
  }

  private func explain(_ result: Result) {
    let explanation = result.verdict.explanation
    if let explanation {
      showIndented(lines(of: explanation))
    } else {
      Console.say(result.verdict.message, indent: 4)
    }
    let reading = exercise.reading(on: result.check, after: explanation?.fault)
    Console.say(reading.description, .faint, indent: 4)
  }

  private func lines(of explanation: Explanation) -> [String] {
    var parts = explanation
    let prose = Terminal(width: Terminal.standard.width - 4, usesColour: false)
    parts.sentences = prose.wrapped(parts.sentences)
    return parts.lines(width: ScheduleTable.windowWidth).flatMap(\.lines)
  }

  private func showIndented(_ lines: [String]) {
    Console.verbatim(lines.map { $0.isEmpty ? "" : "    \($0)" }.joined(separator: "\n"))
  }

  private func showSummary() {
    // Below a failure they would push it off the screen.
    if let warnings = verdict.warnings, failures.isEmpty || extent == .everyFailure {
      Console.say("The compiler warns:", .yellow)
      Console.say(warnings, indent: 2)
    }
    let gap = verdict.notExploredBecause
    if let gap { Console.say("Some schedules were not explored, because \(gap).", .yellow) }
    let points = "\(verdict.points) of \(verdict.maxPoints) points."
    guard !failures.isEmpty else {
      if let count = verdict.schedules, count > 0 {
        Console.say("The explorer tried \(count) schedules.", .faint)
      }
      return Console.say(
        "\(points) \(gap == nil ? "Passed!" : "Passed, races not checked.")", .bold)
    }
    let others = failures.count - 1
    let count = others == 1 ? "1 other check fails" : "\(others) other checks fail"
    let folded = extent == .firstFailure && others > 0 ? " \(count) too." : ""
    let warned =
      verdict.warnings != nil && extent != .everyFailure ? " The compiler has warnings." : ""
    guard extent != .firstFailure else {
      return Console.say("\n\(points)\(folded)\(warned)", .bold)
    }
    Console.say("\(points)\(warned)\(exercise.wayToHint)", .bold)
    var ways =
      verdict.explored == true ? ["One line at a time: swift run course step \(exercise.id)."] : []
    if extent == .list, others > 0 || !warned.isEmpty {
      ways.append("To see everything, add --all.")
    }
    if !ways.isEmpty { Console.say(ways.joined(separator: " "), .faint) }
  }
}
