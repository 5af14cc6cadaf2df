import Basics
import Foundation
import Schedules
import Toolchain

/// Puts into words how a check's process ended.
struct Diagnosis {
  /// What the check wrote to its private pipe, if it came to its end.
  private var report: CheckVerdict?
  private let completion: Completion
  private let exercise: Exercise

  init(_ completion: Completion, token: String, of exercise: Exercise) {
    self.completion = completion
    self.exercise = exercise
    guard completion.succeeded,
      let line = completion.report.lines.first(where: { $0.hasPrefix(token) })
    else { return }
    report = try? CheckVerdict(json: Data(line.dropFirst(token.count).utf8))
  }

  func verdict(on check: Check) -> CheckVerdict {
    let (status, message) = report.map(explained) ?? interruption
    return CheckVerdict(
      name: check.title, status: status, message: String(message.prefix(6000)), output: printed)
  }

  /// Without what XCTest and a crash have added.
  private var printed: String {
    let added =
      #"(?m)^(Test (Case|Suite) '|\t Executed |\S+: error: |swift-runtime: ).*\n|^(.*: Fatal error|\n*\*\*\* )[\s\S]*"#
    return String(completion.output.prefix(20_000)).replacing(pattern: added, with: "").cappedOutput
  }

  private func explained(_ report: CheckVerdict) -> (CheckVerdict.Status, String) {
    // A check can fail by one of XCTest's assertions, whose words only XCTest prints.
    let assertions = completion.output.captures(#"(?m): error: .+? : (.+)$"#).map { $0[0] }
    let reasons = (report.status == .failed ? assertions : []) + [report.message]
    return (report.status, reasons.filter { !$0.isEmpty }.joined(separator: "\n"))
  }

  private var interruption: (CheckVerdict.Status, String) {
    let limits = Command.Limits.check
    let stopped = ", so the check stopped it."
    if let signal = completion.signal { return (.crashed, crash(signal: signal)) }
    switch completion.ending {
    case .outOfTime:
      return (.timedOut, "Your code was still running after \(limits.seconds) seconds\(stopped)")
    case .outOfMemory:
      return (.crashed, "Your code used more than \(limits.megabytes) MB of memory\(stopped)")
    case .tooManyProcesses:
      return (.crashed, "Your code started more than \(limits.processes) processes\(stopped)")
    case .tooMuchOutput:
      return (.failed, "Your code printed more than \(limits.outputBytes >> 10) KB\(stopped)")
    case .outOfSpace:
      return (.crashed, "Your code wrote more to the disk than is allowed\(stopped)")
    case .exited(let code), .signalled(let code):
      let fact = "The program exited with status \(code) before the check was over."
      return (.crashed, "\(fact) Does your code call exit()?")
    }
  }

  private func crash(signal: Int32) -> String {
    let trap = #"(?:Fatal error|Precondition failed|Assertion failed|Swift runtime failure)"#
    let output = String(completion.output.suffix(100_000))
    let names: [Int32: String] = [
      SIGSEGV: "a bad memory access, which endless recursion also causes", SIGABRT: "abort()",
      SIGBUS: "a bad memory access", SIGILL: "a trap", SIGTRAP: "a trap",
    ]
    let reason = output.capture("(\(trap)[^\n]*?)(?: in \\S+ at /.*)?(?:\n|$)") ?? names[signal]
    // The trap names the file if it is the answer's own. If not, the backtrace does.
    let place = output.capture(#"\#(exercise.paths.module)/([^/\n:]+\.swift:[1-9]\d*)"#)
    let location = place.map { " at \(exercise.paths.answer)/\($0)" } ?? ""
    return "Your code crashed\(location): \(reason ?? "signal \(signal)")"
  }
}
