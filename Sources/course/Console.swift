import Basics
import CourseEngine

/// Results go to standard output, and progress to standard error.
enum Console {
  static func say(_ text: String = "", _ style: Terminal.Style? = nil, indent: Int = 0) {
    Terminal.standard.say(text, style, indent: indent)
  }

  /// For code and tables, whose lines must not be broken.
  static func verbatim(_ text: String) {
    Terminal.write(Terminal.harmless(text) + "\n")
  }

  static func progress(_ text: String) {
    Terminal.write(Terminal.harmless(text) + "\n", to: .standardError)
  }

  static func json(_ value: some Encodable) throws {
    Terminal.write(String(decoding: try value.json(), as: UTF8.self))
  }

  /// With nobody to answer, the answer is no.
  static func confirm(_ question: String) -> Bool {
    Terminal.write("\(question) [y/N] ", to: .standardError)
    guard let answer = readLine() else {
      progress("")
      return false
    }
    return ["y", "yes"].contains(answer.trimmed.lowercased())
  }

  static func show(_ verdict: Verdict, of exercise: Exercise) {
    say("Exercise \(exercise.id): \(exercise.title)", .bold)
    switch verdict.status {
    case .notStarted:
      return say("Not started. \(verdict.message ?? "")")
    case .compileError:
      say("✗ Your code doesn't compile", .red)
      return verbatim((verdict.message ?? "").lines.map { "    " + $0 }.joined(separator: "\n"))
    case .notJudged:
      say("? Not judged", .yellow)
      return say(verdict.message ?? "", indent: 4)
    case .passed, .failed:
      break
    }
    var explained: [String: String] = [:]
    for (check, result) in zip(exercise.checks, verdict.checks) {
      let passed = result.status == .passed
      say("\(passed ? "✓" : "✗") \(check.title)", passed ? .green : .red)
      defer { for line in result.printed { say(line, indent: 4) } }
      // One cause often fails several checks. It is explained once.
      guard !result.message.isEmpty else { continue }
      if !passed, let first = explained[result.message] {
        say("This check can't go on until \"\(first)\" passes.", .faint, indent: 4)
        continue
      }
      explained[result.message] = check.title
      say(result.message, passed ? .faint : nil, indent: 4)
      if !passed { say("Read \(exercise.lessonPage), \"\(check.section)\".", .faint, indent: 4) }
    }
    if let count = verdict.schedules, count > 0 {
      say("The explorer tried \(count) schedules.", .faint)
    }
    let gap = verdict.notExploredBecause
    if let gap { say("Some schedules were not explored, because \(gap).", .yellow) }
    let pass = gap == nil ? "Passed!" : "Passed, races not checked."
    let next = verdict.status == .passed ? pass : "For a hint: swift run course hint \(exercise.id)"
    say("\(verdict.points) of \(verdict.maxPoints) points. \(next)", .bold)
    guard verdict.status == .failed, verdict.explored == true else { return }
    say("To run it one line at a time: swift run course step \(exercise.id)", .faint)
  }
}
