import Schedules

/// One check under one schedule. It needs no watchdog, since the scheduler sees every hang.
final class CheckRun: @unchecked Sendable {
  let notes = Locked<[String]>([])
  let cleanUps = Locked<[@Sendable () -> Void]>([])
  let usesNetwork = Locked<Bool>(false)
  let catchUp = Locked<(@Sendable () -> Bool)?>(nil)
  /// Told what the check wants to have explored besides.
  private(set) var exploreLater: (FollowUp) -> Void = { _ in }
  private(set) var findsDataRaces: Bool = true

  /// Each schedule gets a new one, as it does of every static.
  static let shared = CheckRun()

  static var current: CheckRun? { Run.ofThisThread?.isOnFirstThread == true ? shared : nil }

  /// A scenario whose first thread runs a check's code.
  static func scenario(
    _ title: String, findsDataRaces: Bool, exploreLater: @escaping (FollowUp) -> Void = { _ in },
    body: @escaping () throws -> Void
  ) -> Scenario {
    var scenario = Scenario(title, on: "the check") { run in
      shared.exploreLater = exploreLater
      shared.findsDataRaces = findsDataRaces
      perform(body, in: run)
      end(run)
    }
    scenario.rules.stop = .atFirstFault
    scenario.rules.pendingWork = .heldBack
    scenario.rules.narration = .script
    scenario.rules.watchesEveryVariable = findsDataRaces
    scenario.rules.letsTasksBlock = true
    scenario.rules.holdsLongWaits = true
    scenario.rules.acceptsShortKeys = true
    return scenario
  }

  private static func perform(_ body: () throws -> Void, in run: Run) {
    run.complaint = "A call into your code never returned."
    do {
      try body()
    } catch let failure as CheckFailure {
      run.fail(.wrongResult, failure.message)
    } catch {
      run.fail(.wrongResult, "An unexpected error was thrown: \(error)")
    }
  }

  /// A crash that is already on its way must count. Whatever still waits after that is left.
  private static func end(_ run: Run) {
    run.waitUntilIdle()
    for _ in 1...10 where run.letTimerFire() {}
    let stuck = run.otherThreads.filter(\.isOnMainQueue)
    if !stuck.isEmpty {
      run.fail(.deadlock, "Your code has blocked the main thread.", pointingAt: stuck, as: "waits")
    }
    run.leaveOtherThreads()
  }
}
