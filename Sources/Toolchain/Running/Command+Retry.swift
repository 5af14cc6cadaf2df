import Basics
import Foundation

/// Runs a command that handles an answer. A grader passes one that runs it in a sandbox.
package typealias Runner = @Sendable (Command) throws -> Completion

extension Command {
  /// Runs the command, and runs it again if the machine may have made it fail.
  /// - Throws: If the machine is plainly at fault, which must never become a verdict.
  package func runWithRetry(by run: Runner = { try $0.run() }) throws -> Completion {
    var completion = try run(self)
    var removed: Set<String> = []
    while let file = damagedModule(in: completion), removed.insert(file).inserted {
      URL(fileURLWithPath: file).remove()
      completion = try run(self)
    }
    if isDoubtful(completion) {
      try folder.requireFreeSpace()
      completion = try run(self)
    }
    if !completion.succeeded { try folder.requireFreeSpace() }
    guard completion.wasKilled, !runsAnswer else { return completion }
    throw CourseError(
      "The system killed the compiler twice. It may be short of memory: close other programs, or "
        + "grade with --jobs 1.", isTemporary: true)
  }

  /// Runs a command that must succeed, and returns its standard output.
  @discardableResult
  package func output(by run: Runner = { try $0.run() }) throws -> String {
    var command = self
    command.reportsErrors = true
    let completion = try command.runWithRetry(by: run)
    guard !completion.succeeded else { return completion.output }
    let complaint = (completion.output + completion.report).trimmed.suffix(3000)
    throw CourseError(
      "\(arguments[0]) failed (it \(completion.ending.phrase)):\n\(complaint)",
      isTemporary: completion.ending == .outOfTime)
  }

  /// In a sandbox the cache can't be written, and a failure may be staged.
  private func damagedModule(in completion: Completion) -> String? {
    guard let moduleCache, !completion.wasConfined, isDoubtful(completion) else { return nil }
    let folder = NSRegularExpression.escapedPattern(for: moduleCache.path)
    return completion.log.capture("(\(folder)(?:/\\w+)?/[\\w-]+\\.(?:pcm|swiftmodule))")
  }

  private func isDoubtful(_ completion: Completion) -> Bool {
    runsAnswer ? completion.wasStopped : !completion.succeeded && !completion.blamesSource
  }
}

extension Completion {
  /// Whether it was killed or ran out of time. An answer can cause either, and so can the machine.
  package var wasStopped: Bool { ending == .outOfTime || wasSignalledToEnd }

  /// Also if it is a compiler's driver, and says that one of its own children was killed.
  fileprivate var wasKilled: Bool {
    guard !succeeded, !blamesSource else { return false }
    return wasSignalledToEnd || reportsKilledChild
  }

  package var wasSignalledToEnd: Bool { [SIGKILL, SIGTERM, SIGHUP, SIGINT].contains(signal) }
  var log: String { output + report }
}
