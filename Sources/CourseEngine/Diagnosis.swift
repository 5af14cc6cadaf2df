import Foundation

/// Puts into words how a check's process ended.
struct Diagnosis {
  /// The line that CheckKit writes to its private channel.
  private struct Report: Decodable {
    let status: CheckVerdict.Status
    let message: String
    let notes: [String]
    let isToolFault: Bool
  }

  private let completion: Completion
  private let report: Report?
  private let limits: Command.Limits
  private let exercise: Exercise

  init(_ completion: Completion, token: String, limits: Command.Limits, of exercise: Exercise) {
    (self.completion, self.limits, self.exercise) = (completion, limits, exercise)
    let line = completion.report.lines.first { $0.hasPrefix(token + " ") }
    report = line.flatMap {
      try? JSONDecoder().decode(Report.self, from: Data($0.dropFirst(token.count + 1).utf8))
    }
  }

  func verdict(on check: Check) throws -> CheckVerdict {
    if let report, report.isToolFault { throw CourseError(report.message) }
    let (status, message) = statusAndMessage
    return CheckVerdict(name: check.title, status: status, message: String(message.prefix(6000)))
  }

  private var statusAndMessage: (CheckVerdict.Status, String) {
    switch completion.ending {
    case .outOfTime:
      (.timedOut, "It was still running after \(limits.seconds) seconds, and was stopped.")
    case .outOfMemory:
      (.crashed, "It used more than \(limits.megabytes) MB of memory, and was stopped.")
    case .tooManyProcesses:
      (.crashed, "It started more than \(limits.processes) processes, and was stopped.")
    case .tooMuchOutput:
      (.failed, "It printed more than \(limits.outputBytes >> 10) KB of output, and was stopped.")
    case .outOfSpace:
      (.crashed, "It wrote more to the disk than is allowed, and was stopped.")
    case .signalled(let number):
      (.crashed, crash(signal: number))
    case .exited(let code):
      if let report, code == 0 {
        (report.status, explained(report))
      } else if code > 128, code < 160 {
        // A sandbox reports its child's signal as a shell would.
        (.crashed, crash(signal: code - 128))
      } else {
        (
          .crashed,
          "The program exited with status \(code) before the check was over. Is exit() called?"
        )
      }
    }
  }

  private func explained(_ report: Report) -> String {
    let assertions = completion.output.captures(#"(?m): error: .+? : (.+)$"#).map { $0[0] }
    let reasons = report.status == .failed && report.message.isEmpty ? assertions : [report.message]
    return (reasons + report.notes).filter { !$0.isEmpty }.joined(separator: "\n")
  }

  private func crash(signal: Int32) -> String {
    let trap = #"(?:Fatal error|Precondition failed|Assertion failed|Swift runtime failure)"#
    let output = String(completion.output.suffix(100_000))
    let reason = output.captures("(\(trap)[^\n]*?)(?: in \\S+ at /.*)?(?:\n|$)").first?[0]
    // The trap names the file if it is the answer's own. If not, the backtrace does.
    let place = output.captures(#"\#(exercise.module)/([^/\n:]+\.swift:[1-9]\d*)"#).first?[0]
    let signalName =
      [
        SIGSEGV: "a bad memory access, which endless recursion also causes", SIGABRT: "abort()",
        SIGBUS: "a bad memory access", SIGILL: "a trap", SIGTRAP: "a trap",
      ][signal] ?? "signal \(signal)"
    return "It crashed\(place.map { " at \(exercise.path)/\($0)" } ?? ""): \(reason ?? signalName)"
  }

  // MARK: Compile errors

  static func compileError(_ build: Build, in folder: URL) -> String {
    guard case .checksFailed = build else { return compilerErrors(build, in: folder) }
    return "Your code compiles, but the checks can't use it. Keep the declarations that the task "
      + "lists, with the same names and types.\n" + compilerErrors(build, in: folder)
  }

  /// The first few errors, each with its line of source, and with paths as they are in the course.
  static func compilerErrors(_ build: Build, in folder: URL) -> String {
    let (completion, isInAnswer): (Completion, Bool)
    switch build {
    case .program: return ""
    case .answerFailed(let failure): (completion, isInAnswer) = (failure, true)
    case .checksFailed(let failure): (completion, isInAnswer) = (failure, false)
    }
    guard case .exited = completion.ending else {
      return "The compiler gave up on this code (\(completion.ending))."
    }
    let output = completion.output.replacingOccurrences(of: folder.path + "/", with: "")
      .replacingOccurrences(
        of: "\u{1B}(\\[[0-9;]*m|\\]8;;.*?\u{1B}\\\\)", with: "", options: .regularExpression)
    var errors: [String] = []
    for match in output.captures(#"(?m)^(([^\n:]+\.swift):(\d+):\d+: error: .+?)(?: \[#\w+\])?$"#) {
      // Only the answer is quoted. A check may be a hidden one, and with `#sourceLocation` an
      // answer can put any path here.
      let isOwn = isInAnswer && !match[1].captures(#"^Exercises/\w+/[^/]+$"#).isEmpty
      let source = (isOwn ? try? SourceFile(folder / match[1]) : nil)?.text.lines ?? []
      let line = Int(match[2]).flatMap { source.indices.contains($0 - 1) ? source[$0 - 1] : nil }
      let quote = line.map { "\n    \($0.trimmed.prefix(200))" }
      let error = match[0].prefix(500) + (quote ?? "")
      if !errors.contains(String(error)) { errors.append(String(error)) }
    }
    guard !errors.isEmpty else {
      // A compiler that crashes quotes the code that it was working on.
      let quotesChecks = !isInAnswer && output.contains("Tests/")
      return quotesChecks ? "The compiler gave up." : String(output.trimmed.suffix(2000))
    }
    let more = errors.count > 5 ? ["… and \(errors.count - 5) more."] : []
    return (errors.prefix(5) + more).joined(separator: "\n")
  }
}
