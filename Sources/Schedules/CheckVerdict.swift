import Basics

/// What became of one check. The check's own process says it, and so does `course check --json`.
package struct CheckVerdict: Codable, Equatable, Sendable {
  package enum Status: String, Codable, Sendable {
    case passed, failed, timedOut, crashed, notRun
  }

  package var name: String
  package var status: Status
  /// Why it did not pass. For a pass, any remarks on how it was judged.
  package var message: String
  /// The beginning of what the answer printed. A stored verdict may have none.
  package var output: String? = ""
  /// The schedule in which the explorer saw it fail.
  package var replay: Schedule?
  /// The parts of its message, for a screen. Other programs and stored marks don't get them.
  package var explanation: Explanation?

  package init(name: String = "", status: Status, message: String = "", output: String = "") {
    self.name = name
    self.status = status
    self.message = message
    self.output = output
  }

  package var withoutExplanation: CheckVerdict {
    var plain = self
    plain.explanation = nil
    return plain
  }

  /// The output under a heading, or nothing.
  package var printed: [String] {
    guard let output, !output.isEmpty else { return [] }
    return ["Your code printed:"] + output.lines.map { "> \($0)" }
  }
}
