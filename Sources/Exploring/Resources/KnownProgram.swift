// The explorer is trusted only if it passes each "Correct" scenario and faults each "Wrong" one.

final class Counter: @unchecked Sendable {
  static var runs: Int = 0
  let lock = NSLock()
  var count: Int = 0
}

actor Account {
  var balance: Int = 0

  func add(suspending: Bool) async {
    let old = balance
    if suspending { await Task.yield() }
    balance = old + 1
  }
}

func counting(_ title: String, add: @escaping (Counter) -> Void) -> Scenario {
  Scenario(title) { run in
    let counter = Counter()
    run.watch(counter)
    run.thread("other") { add(counter) }
    add(counter)
  }
}

func awaiting(_ title: String, else fault: Fault, _ body: @escaping () async -> Bool) -> Scenario {
  Scenario(title) { run in
    let isRight = Mutex(false)
    Task {
      let result = await body()
      isRight.withLock { $0 = result }
    }
    run.waitForAll()
    if !isRight.withLock({ $0 }) { run.report(fault, "") }
  }
}

func addsUp(suspending: Bool) async -> Bool {
  let account = Account()
  async let other: Void = account.add(suspending: suspending)
  await account.add(suspending: suspending)
  await other
  return await account.balance == 2
}

func isUnderControl() async -> Bool {
  Counter.runs += 1
  let sleeper = Task { @MainActor in
    try? await Task.sleep(for: .seconds(1_000))
    return Thread.isMainThread
  }
  let isOnMain = await MainActor.run { Thread.isMainThread }
  return await sleeper.value && isOnMain && Counter.runs == 1
}

ExploredMain.main([
  counting("Correct lock") { counter in counter.lock.withLock { counter.count += 1 } },
  counting("Wrong lock") { counter in counter.count += 1 },
  awaiting("Correct actor", else: .wrongState) { await addsUp(suspending: false) },
  awaiting("Wrong actor", else: .wrongResult) { await addsUp(suspending: true) },
  awaiting("Correct statics, time and main actor", else: .wrongState, isUnderControl),
  Scenario("Wrong index") { _ in _ = [0][Counter.runs + 1] },
])
