import Basics
import Foundation
import Schedules

/// One check in progress, on three threads.
///
/// The body has a thread of its own, so that it can be abandoned. A watchdog decides when to
/// abandon it. The main thread serves the main queue, which a right answer is free to use.
package final class CheckRun: Sendable {
  /// What the body is waiting for, in the words to use if it never happens.
  struct Step: Equatable {
    var number: Int = 0
    var complaint: String = unexplainedHang
  }

  static let unexplainedHang: String =
    "A call into your code never returned. It may be in a deadlock."
  private static let threadKey: String = "CheckKit.CheckRun"

  let isAlsoExplored: Bool
  let step = Locked<Step>(Step())
  let notes = Locked<[String]>([])
  let cleanUps = Locked<[@Sendable () -> Void]>([])
  let usesNetwork = Locked<Bool>(false)
  /// Set while the body runs a check that a student wrote.
  let catchUp = Locked<(@Sendable () -> Bool)?>(nil)
  let watchdogID = Locked<UInt64>(0)
  private let verdict = Locked<CheckVerdict?>(nil)
  private let decided = DispatchSemaphore(value: 0)

  private init(isAlsoExplored: Bool) {
    self.isAlsoExplored = isAlsoExplored
  }

  /// The run whose body is on this thread.
  static var current: CheckRun? { Thread.current.threadDictionary[threadKey] as? CheckRun }

  var isOver: Bool { verdict.value != nil }

  /// - Parameter onVerdict: Called before any gate that the body left shut is opened.
  package static func perform(
    _ body: @escaping @Sendable () throws -> Void, isAlsoExplored: Bool = false,
    onVerdict: (CheckVerdict) -> Void = { _ in }
  ) -> CheckVerdict {
    let run = CheckRun(isAlsoExplored: isAlsoExplored)
    let result = Locked<CheckVerdict?>(nil)
    let mainThreadIsFree = DispatchSemaphore(value: 0)
    Thread.detachNewThread { run.execute(body) }
    Thread.detachNewThread {
      let verdict = run.awaitVerdict()
      result.value = verdict
      DispatchQueue.main.async {}
      run.exitIfStuck(mainThreadIsFree, verdict: verdict)
    }
    while true {
      if let verdict = result.value {
        mainThreadIsFree.signal()
        onVerdict(verdict)
        for cleanUp in run.cleanUps.value { cleanUp() }
        return verdict
      }
      _ = RunLoop.current.run(mode: .default, before: Date(timeIntervalSinceNow: 0.25))
    }
  }

  func begin(_ complaint: String) {
    step.update { step in step = Step(number: step.number + 1, complaint: complaint) }
  }

  private func execute(_ body: () throws -> Void) {
    Thread.current.threadDictionary[Self.threadKey] = self
    do {
      try body()
      // A crash that is already on its way must count every time, not only when it is quick.
      if !usesNetwork.value { try settle() }
      decide(CheckVerdict(status: .passed))
    } catch let failure as CheckFailure {
      decide(CheckVerdict(status: .failed, message: failure.message))
    } catch {
      decide(CheckVerdict(status: .failed, message: "An unexpected error was thrown: \(error)"))
    }
  }

  private func decide(_ new: CheckVerdict) {
    verdict.update { $0 = $0 ?? new }
    decided.signal()
  }

  private func awaitVerdict() -> CheckVerdict {
    watchdogID.value = Threads.current
    if let hang = Watchdog.watch(until: decided, progress: { step.value.number }) {
      decide(CheckVerdict(status: .timedOut, message: step.value.complaint + explain(hang)))
    }
    var result = verdict.value ?? CheckVerdict(status: .timedOut)
    result.message = ([result.message] + notes.value).filter { !$0.isEmpty }.joined(separator: "\n")
    return result
  }

  private func explain(_ hang: Watchdog.Hang) -> String {
    guard case .spinning(let threads) = hang else { return " (Nothing was left running.)" }
    guard !usesNetwork.value else { return "" }
    Watchdog.runaways.update { $0.formUnion(threads) }
    return " (A thread kept computing without end: is there an endless loop?)"
  }

  /// XCTest can't go on without the main thread, so an answer that keeps it ends the process.
  private func exitIfStuck(_ mainThreadIsFree: DispatchSemaphore, verdict: CheckVerdict) {
    guard Watchdog.watch(until: mainThreadIsFree, progress: { 0 }) != nil else { return }
    let message = "Your code has blocked the main thread. \(verdict.message)"
    ReportChannel.current?.sendAndExit(CheckVerdict(status: .timedOut, message: message))
    FileHandle.standardError.write(Data("\n✗ \(message)\n".utf8))
    _exit(1)
  }
}
