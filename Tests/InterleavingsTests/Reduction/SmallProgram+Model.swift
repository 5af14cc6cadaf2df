/// What a program can do, by brute force. It shares no code with the explorer, and skips no order.
extension SmallProgram {
  private struct State: Hashable {
    var outcome: Outcome
    /// By body: its next step, or nil before it may begin.
    var next: [Int?]
    var cells = [0, 0]
    var semaphores = SmallProgram.semaphoreValues
    /// For each guard, who holds it.
    var holders: [Guard: [Int]] = [:]
    var condition = 0
    var value = 0
    var sleepers: Set<Int> = []
    /// The blocks that have not ended, in the serial, concurrent and operation queue.
    var queues: [[Int]] = [[], [], []]
    var barriers: Set<Int> = []
    var notified: Set<Int> = []

    func isFree(_ guards: Guard...) -> Bool { guards.allSatisfy { holders[$0] == nil } }
  }

  var everyOutcome: Set<Outcome> {
    let first = State(outcome: emptyOutcome, next: bodies.indices.map { $0 < threads ? 0 : nil })
    var seen: Set = [first]
    var open = [first]
    var outcomes: Set<Outcome> = []
    while let state = open.popLast() {
      let following = bodies.indices.flatMap { states(after: $0, in: state) }.map(startingBlocks)
      if following.isEmpty { outcomes.insert(state.outcome) }
      open += following.filter { seen.insert($0).inserted }
    }
    return outcomes
  }

  private func startingBlocks(_ old: State) -> State {
    var state = old
    var startable = state.isFree(.group) ? state.notified : []
    state.notified.subtract(startable)
    for index in state.queues.indices {
      state.queues[index].removeAll { old.next[$0] == bodies[$0].count }
      let queue = state.queues[index]
      startable.formUnion(queue.prefix(1) + queue.prefix { !state.barriers.contains($0) })
    }
    for block in startable where state.next[block] == nil { state.next[block] = 0 }
    return state.next == old.next ? state : startingBlocks(state)
  }

  private func states(after body: Int, in old: State) -> [State] {
    guard let index = old.next[body], index < bodies[body].count, !old.sleepers.contains(body)
    else { return [] }
    var state = old
    state.next[body] = index + 1
    state.outcome[body][index] = 1
    switch bodies[body][index] {
    case .swap(let cell):
      state.outcome[body][index] = old.cells[cell]
      state.cells[cell] = 1 + body * 100 + index
    case .load(let cell):
      state.outcome[body][index] = old.cells[cell]
    case .take(let wanted, let patience, let skipped):
      guard !take(wanted, by: body, in: &state) else { break }
      guard patience != .forever else { return [] }
      state.outcome[body][index] = 0
      state.next[body] = index + 1 + skipped
    case .give(let given):
      give(given, by: body, in: &state)
    case .waitForGroup(let patience):
      if !old.isFree(.group), patience == .forever { return [] }
      state.outcome[body][index] = old.isFree(.group) ? 1 : 0
    case .awaitValue(let value) where old.value != value:
      state = old
      state.sleepers.insert(body)
    case .awaitValue:
      break
    case .setValue(let value, let wakesAll):
      state.value = value
      if wakesAll { state.sleepers = [] }
      guard !state.sleepers.isEmpty else { break }
      return state.sleepers.map { sleeper in
        var woken = state
        woken.sleepers.remove(sleeper)
        return woken
      }
    case .send(let block, let route):
      if ![.concurrent, .concurrentSync].contains(route) { state.barriers.insert(block) }
      switch route {
      case .serial, .serialSync: state.queues[0].append(block)
      case .concurrent, .concurrentSync, .barrier, .barrierSync: state.queues[1].append(block)
      case .operationQueue: state.queues[2].append(block)
      case .workItem: state.next[block] = 0
      case .groupNotification: state.notified.insert(block)
      }
    case .join(let block):
      if old.next[block] != bodies[block].count { return [] }
    }
    return [state]
  }

  private func take(_ wanted: Guard, by body: Int, in state: inout State) -> Bool {
    var held = wanted
    switch wanted {
    case .semaphore(let index):
      guard state.semaphores[index] > 0 else { return false }
      state.semaphores[index] -= 1
      return true
    case .conditionLock(let condition):
      held = .conditionLock(nil)
      guard state.isFree(held), condition ?? state.condition == state.condition else {
        return false
      }
    case .lock: guard state.isFree(wanted) else { return false }
    case .recursiveLock: guard state.holders[wanted]?.first ?? body == body else { return false }
    case .readLock: guard state.isFree(.writeLock) else { return false }
    case .writeLock: guard state.isFree(.readLock, .writeLock) else { return false }
    case .group: break
    }
    state.holders[held] = (state.holders[held, default: []] + [body]).sorted()
    return true
  }

  private func give(_ given: Guard, by body: Int, in state: inout State) {
    var held = given
    if case .semaphore(let index) = given {
      state.semaphores[index] += 1
      return
    }
    if case .conditionLock(let condition?) = given {
      held = .conditionLock(nil)
      state.condition = condition
    }
    var holders = state.holders[held, default: []]
    if let index = holders.firstIndex(of: body) { holders.remove(at: index) }
    state.holders[held] = holders.isEmpty ? nil : holders
  }
}
