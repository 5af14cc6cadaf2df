import Schedules

// The ways of waiting in Real/Waiting.swift, as the scheduler's own. No real time passes in them.

public let isExploring: Bool = true

public func eventually(
  _ complaint: String, file: String = #fileID, line: Int = #line, until condition: () -> Bool
) throws {
  let run = Run.current
  // A student's check must survive the broken class that it has caught.
  guard CheckRun.current?.catchUp.value == nil else {
    try settle()
    return try expect(condition(), complaint, file: file, line: line)
  }
  for _ in 1...100 {
    // No step may come between these two lines, since a timer can fire at any step.
    run.settle()
    let timeOuts = run.timeOuts
    if run.quietly(condition) { return }
    // If one fired while the condition was read, what it began must end first.
    if run.timeOuts == timeOuts, !run.letTimerFire() { break }
  }
  run.failWaiting(complaint)
}

@discardableResult
public func returning<Result>(_ complaint: String, _ body: () throws -> Result) rethrows -> Result {
  let run = Run.current
  guard run.isOnFirstThread else { return try body() }
  let outer = run.complaint
  run.complaint = complaint
  defer { run.complaint = outer }
  return try body()
}

public func settle() throws {
  repeat { Run.current.settle() } while CheckRun.current?.catchUp.value?() == true
}

public func showingSteps() { Run.current.showSteps() }

func failAtFinish(of operation: Operation, _ complaint: String) throws {
  Run.current.fail(complaint, atFinishOf: operation)
}

public func expectNoBlockedThread(after event: String) {
  let run = Run.current
  run.settle()
  let blocked = run.otherThreads.filter(\.isBlocked)
  guard !blocked.isEmpty else { return }
  let fact = "No thread should have been waiting, but your code kept one blocked."
  run.fail(.blockedThread, "\(event) \(fact)", pointingAt: blocked, as: "waits")
}

public func letTimePass(after event: String) {
  Run.current.settle()
  letLongTimersFire()
  expectNoPolling(after: event)
}

func letLongTimersFire() {
  for _ in 1...30 where Run.current.letTimerFire(evenIfLong: true) {}
}

func expectNoPolling(after event: String) {
  let run = Run.current
  let polling = run.otherThreads.filter(\.wouldWakeUp)
  guard !polling.isEmpty else { return }
  let fact =
    "Your code should have returned, and waited to be called. But it keeps running, in a loop or on a timer."
  run.fail(.wrongResult, "\(event) \(fact)", pointingAt: polling, as: "polls")
}

public func inEveryOrder(_ event: String, _ scenario: @escaping @Sendable () throws -> Void) {
  let check = CheckRun.shared
  check.exploreLater(
    .race(CheckRun.scenario(event, findsDataRaces: check.findsDataRaces, body: scenario)))
}

public func concurrently(_ threads: KeyValuePairs<String, @Sendable () -> Void>) throws {
  let run = Run.current
  var running = 0
  for (name, body) in threads {
    running += 1
    run.startThread(name) {
      body()
      running -= 1
    }
  }
  try eventually("A call into your code never returned.") { running == 0 }
}

func startThread(_ body: @escaping @Sendable () -> Void) { Run.current.startThread("thread", body) }
func mention(_ event: @autoclosure () -> String) { Run.current.note(event()) }
func mark(_ kind: Timeline.Kind, in lane: String) { Run.current.mark(kind, in: lane) }
func waitingForCheck(_ wait: () -> Void) { Run.current.quietly(wait) }

extension BaseClass {
  func examine(_ faults: Set<Fault>) {
    let subject = ExploredSubject(
      make: { make { _ in ExploredSubject.work() } }, finish: finish, read: read,
      exemptFrom: exemptions)
    CheckRun.shared.exploreLater(.contract(subject, faults))
  }
}
