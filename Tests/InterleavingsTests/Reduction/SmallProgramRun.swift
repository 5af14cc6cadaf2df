import Foundation

@testable import Interleavings

/// One run of a generated program on the stand-ins.
final class SmallProgramRun: @unchecked Sendable {
  private(set) var outcome: SmallProgram.Outcome
  private let program: SmallProgram
  private let cells = [StandIn.Atomic(0), StandIn.Atomic(0)]
  private let locks = [StandIn.NSLock(), StandIn.NSLock()]
  private let recursiveLock = StandIn.NSRecursiveLock()
  private let readWriteLock = Exclusion()
  private let semaphores = SmallProgram.semaphoreValues.map(StandIn.DispatchSemaphore.init)
  private let conditionLock = StandIn.NSConditionLock(condition: 0)
  private let condition = StandIn.NSCondition()
  private var value = 0
  private let group = StandIn.DispatchGroup()
  private let serial = StandIn.DispatchQueue(label: "serial")
  private let concurrent = StandIn.DispatchQueue(label: "concurrent", attributes: .concurrent)
  private let operations = StandIn.OperationQueue()
  private var joins: [Int: () -> Void] = [:]
  private let date = Date(timeIntervalSinceReferenceDate: 2e9)
  private let time = DispatchTime(uptimeNanoseconds: 1 << 60)

  init(_ program: SmallProgram) {
    self.program = program
    outcome = program.emptyOutcome
    operations.maxConcurrentOperationCount = 1
  }

  func perform(_ body: Int) {
    // Quiet threads never wake without cause, which the model doesn't either.
    Run.current.quietly {
      var index = 0
      while index < program.bodies[body].count {
        let step = program.bodies[body][index]
        // The model counts a block as sent, even if its sender waits for ever.
        if case .send = step { outcome[body][index] = 1 }
        let result = perform(step, writing: 1 + body * 100 + index)
        outcome[body][index] = result
        index += 1
        if case .take(_, _, let skipped) = step, result == 0 { index += skipped }
      }
    }
  }

  private func perform(_ step: SmallProgram.Step, writing mark: Int) -> Int {
    switch step {
    case .swap(let cell): return cells[cell].exchange(mark, ordering: .sequentiallyConsistent)
    case .load(let cell): return cells[cell].load(ordering: .sequentiallyConsistent)
    case .take(let wanted, let patience, _): return take(wanted, patience) ? 1 : 0
    case .give(let given): give(given)
    case .waitForGroup(let patience):
      return group.wait(timeout: limit(patience)) == .success ? 1 : 0
    case .awaitValue(let wanted):
      condition.withLock { while value != wanted { condition.wait() } }
    case .setValue(let new, let wakesAll):
      condition.withLock {
        value = new
        if wakesAll { condition.broadcast() } else { condition.signal() }
      }
    case .send(let block, let route): send(block, by: route)
    case .join(let block): joins[block]?()
    }
    return 1
  }

  private func limit(_ patience: SmallProgram.Patience) -> DispatchTime {
    [.forever: .distantFuture, .limited: time][patience] ?? DispatchTime(uptimeNanoseconds: 1)
  }

  private func take(_ wanted: SmallProgram.Guard, _ patience: SmallProgram.Patience) -> Bool {
    let end = [.forever: .distantFuture, .limited: date][patience] ?? Date.distantPast
    func take(_ lock: Exclusion, toRead: Bool = false) -> Bool {
      patience == .none
        ? lock.tryToTake(toRead: toRead) : lock.take(toRead: toRead, deadline: end.deadline)
    }
    switch wanted {
    case .lock(let index): return take(locks[index].exclusion)
    case .recursiveLock: return take(recursiveLock.exclusion)
    case .readLock, .writeLock: return take(readWriteLock, toRead: wanted == .readLock)
    case .semaphore(let index): return semaphores[index].wait(timeout: limit(patience)) == .success
    case .conditionLock(nil): return conditionLock.lock(before: end)
    case .conditionLock(let value?): return conditionLock.lock(whenCondition: value, before: end)
    case .group:
      group.enter()
      return true
    }
  }

  private func give(_ given: SmallProgram.Guard) {
    switch given {
    case .lock(let index): locks[index].unlock()
    case .recursiveLock: recursiveLock.unlock()
    case .readLock, .writeLock: readWriteLock.release()
    case .semaphore(let index): semaphores[index].signal()
    case .conditionLock(let value): conditionLock.unlock(withCondition: value ?? 0)
    case .group: group.leave()
    }
  }

  private func send(_ block: Int, by route: SmallProgram.Route) {
    let work: @Sendable () -> Void = { self.perform(block) }
    switch route {
    case .serial: serial.async(execute: work)
    case .serialSync: serial.sync(execute: work)
    case .concurrent: concurrent.async(execute: work)
    case .concurrentSync: concurrent.sync(execute: work)
    case .barrier: concurrent.async(flags: .barrier, execute: work)
    case .barrierSync: concurrent.sync(flags: .barrier, execute: work)
    case .groupNotification: group.notify(queue: .global(), execute: work)
    case .operationQueue:
      let operation = StandIn.BlockOperation(block: work)
      joins[block] = operation.waitUntilFinished
      operations.addOperation(operation)
    case .workItem:
      let item = StandIn.DispatchWorkItem(block: work)
      joins[block] = { item.wait() }
      StandIn.DispatchQueue.global().async(execute: item)
    }
  }
}
