// Compiled twice: against the real types, and against the stand-ins. Each family is a fresh set of
// objects and the calls that can be made on them. No call's result depends on the order of threads.

import Foundation

final class Transcript: @unchecked Sendable {
  private let lock = NSLock()
  private var words: [String] = []

  var text: String { lock.withLock { words.joined(separator: " ") } }

  func add(_ value: Any?) { lock.withLock { words.append(value.map { "\($0)" } ?? "nil") } }
}

typealias Calls = [() -> Void]

let families: [String: (Transcript) -> Calls] = [
  "semaphore": semaphore, "group": group, "suspension": suspension, "source": source,
  "workItem": workItem, "specifics": specifics, "preconditions": preconditions, "locks": locks,
  "notifications": notifications, "operations": operations, "stream": stream,
  "throwingStream": throwingStream, "unfolding": unfolding, "cancellation": cancellation,
]

/// What the calls did. Each number picks one.
func transcript(of family: String, numbers: [Int]) -> String {
  let log = Transcript()
  let calls = families[family]!(log)
  // Only a call frees an object.
  _ = Unmanaged.passRetained(calls as AnyObject)
  for number in numbers { calls[number % calls.count]() }
  return log.text
}

private func inTask(cancelled: Bool = false, _ body: @escaping () async -> Void) {
  let done = DispatchSemaphore(value: 0)
  Task.detached {
    if cancelled { withUnsafeCurrentTask { $0?.cancel() } }
    await body()
    done.signal()
  }
  done.wait()
}

private func semaphore(_ log: Transcript) -> Calls {
  var semaphore = DispatchSemaphore(value: 1)
  return [
    { log.add(semaphore.wait(timeout: .now())) },
    { log.add(semaphore.wait(wallTimeout: .now())) },
    { log.add(semaphore.signal()) },
    { semaphore = DispatchSemaphore(value: 2) },
    { semaphore = DispatchSemaphore(value: 0) },
  ]
}

private func group(_ log: Transcript) -> Calls {
  let (group, queue) = (DispatchGroup(), DispatchQueue(label: "notified"))
  let calls: Calls = [
    group.enter, group.enter, group.leave,
    { log.add(group.wait(timeout: .now())) },
    { group.notify(queue: queue) { log.add("notified") } },
  ]
  return calls.map { call in
    {
      call()
      queue.sync {}
    }
  }
}

private func suspension(_ log: Transcript) -> Calls {
  var queue = DispatchQueue(label: "first")
  return [
    { queue.suspend() }, { queue.resume() }, { queue.activate() },
    { queue = DispatchQueue(label: "active") },
    { queue = DispatchQueue(label: "inactive", attributes: .initiallyInactive) },
    { log.add(queue.label) },
  ]
}

private func source(_ log: Transcript) -> Calls {
  var source = DispatchSource.makeTimerSource()
  return [
    { source.resume() }, { source.activate() }, { source.suspend() }, { source.cancel() },
    { log.add(source.isCancelled) },
    { source = DispatchSource.makeTimerSource() },
  ]
}

private func workItem(_ log: Transcript) -> Calls {
  let item = DispatchWorkItem { log.add("ran") }
  return [
    item.perform, item.cancel,
    { log.add(item.isCancelled) },
    { log.add(item.wait(timeout: .now())) },
  ]
}

private func specifics(_ log: Transcript) -> Calls {
  let key = DispatchSpecificKey<String>()
  let (base, other) = (DispatchQueue(label: "base"), DispatchQueue(label: "other"))
  let upper = DispatchQueue(label: "upper", target: base)
  func read() { log.add(DispatchQueue.getSpecific(key: key)) }
  let setters = [base, other, upper].map { queue in
    { queue.setSpecific(key: key, value: queue.label) }
  }
  return setters + [
    { upper.setSpecific(key: key, value: nil) },
    { log.add(upper.getSpecific(key: key)) },
    { upper.sync(execute: read) },
    { other.sync { upper.sync(execute: read) } },
    { upper.sync { other.sync(execute: read) } },
    { other.sync { DispatchQueue.global().sync(execute: read) } },
  ]
}

private func preconditions(_ log: Transcript) -> Calls {
  let base = DispatchQueue(label: "base")
  let upper = DispatchQueue(label: "upper", target: base)
  let wide = DispatchQueue(label: "wide", attributes: .concurrent)
  var predicate = DispatchPredicate.onQueue(base)
  func check() { dispatchPrecondition(condition: predicate) }
  return [
    { predicate = .notOnQueue(base) }, { predicate = .onQueue(wide) },
    { predicate = .onQueueAsBarrier(wide) },
    { upper.sync(execute: check) },
    { wide.sync(execute: check) },
    { wide.sync(flags: .barrier, execute: check) },
    { wide.sync { base.sync(execute: check) } },
    {
      let caller = pthread_self()
      DispatchQueue.concurrentPerform(iterations: 1) { _ in log.add(caller == pthread_self()) }
    },
  ]
}

private func locks(_ log: Transcript) -> Calls {
  let (plain, recursive, stage) = (NSLock(), NSRecursiveLock(), NSConditionLock(condition: 0))
  var unlocks: Calls = []
  func note(_ isTaken: Bool, unlock: @escaping () -> Void) {
    log.add(isTaken)
    if isTaken { unlocks.append(unlock) }
  }
  return [
    { note(plain.try(), unlock: plain.unlock) },
    { note(recursive.try(), unlock: recursive.unlock) },
    { note(stage.tryLock(whenCondition: 0)) { stage.unlock(withCondition: 1) } },
    { note(stage.tryLock(whenCondition: 1)) { stage.unlock(withCondition: 0) } },
    { note(stage.try(), unlock: stage.unlock) },
    { log.add(stage.condition) },
    { unlocks.popLast()?() }, { unlocks.popLast()?() },
  ]
}

private func notifications(_ log: Transcript) -> Calls {
  let (center, sender, name) = (NotificationCenter(), NSObject(), Notification.Name("changed"))
  let queue = OperationQueue()
  var tokens: [any NSObjectProtocol] = []
  // Observers are called in no promised order, so each only adds its number.
  var sum = 0
  func observe(_ name: Notification.Name?, _ object: Any?, on queue: OperationQueue? = nil) {
    let number = 1 << tokens.count
    tokens.append(
      center.addObserver(forName: name, object: object, queue: queue) { _ in sum += number })
  }
  func post(_ name: Notification.Name, _ object: Any?) {
    center.post(name: name, object: object)
    log.add(sum)
  }
  return [
    { observe(name, nil) }, { observe(nil, nil) }, { observe(name, sender, on: queue) },
    { tokens.last.map(center.removeObserver) },
    { post(name, nil) }, { post(name, sender) }, { post(Notification.Name("other"), sender) },
  ]
}

private func operations(_ log: Transcript) -> Calls {
  let pair = (0...1).map { number in BlockOperation { log.add("ran \(number)") } }
  let calls: Calls = [
    // Without removeDependency, after which an operation on Linux never becomes ready.
    { pair[1].addDependency(pair[0]) },
    pair[0].cancel, pair[1].cancel,
    { if !pair[0].isFinished { pair[0].start() } },
    { if pair[1].isReady, !pair[1].isFinished { pair[1].start() } },
  ]
  return calls.map { call in
    {
      guard !pair[1].isFinished else { return }
      call()
      log.add([pair[0].isFinished, pair[1].isReady, pair[1].isFinished])
    }
  }
}

private func stream(_ log: Transcript) -> Calls {
  var made = AsyncStream<Int>.makeStream(bufferingPolicy: .bufferingNewest(1))
  var count = 0
  func yield() {
    count += 1
    log.add(made.continuation.yield(count))
  }
  func read() async { log.add(await made.stream.first { _ in true }) }
  return [
    yield, yield, { made.continuation.finish() },
    { made.continuation.onTermination = { log.add($0) } },
    { made = AsyncStream<Int>.makeStream(bufferingPolicy: .bufferingOldest(2)) },
    { inTask(cancelled: true, read) },
    {
      yield()
      inTask(read)
    },
  ]
}

private func throwingStream(_ log: Transcript) -> Calls {
  struct Failure: Error {}
  let (stream, continuation) = AsyncThrowingStream<Int, any Error>.makeStream()
  func read() async {
    do { log.add(try await stream.first { _ in true }) } catch { log.add("threw") }
  }
  return [
    { continuation.yield(1) }, { continuation.finish() },
    { continuation.finish(throwing: Failure()) },
    { continuation.onTermination = { log.add("\($0)".prefix(8)) } },
    { inTask(cancelled: true, read) },
    {
      continuation.yield(2)
      inTask(read)
    },
  ]
}

private func unfolding(_ log: Transcript) -> Calls {
  var next: Int? = 1
  let stream = AsyncStream<Int> {
    next
  } onCancel: {
    log.add("cancelled")
  }
  func read() async { log.add(await stream.first { _ in true }) }
  return [
    { next = nil }, { next = 2 }, { inTask(read) }, { inTask(read) },
    { inTask(cancelled: true, read) },
  ]
}

private func cancellation(_ log: Transcript) -> Calls {
  var cancels = false
  func handle(_ body: () async -> Void) async {
    await withTaskCancellationHandler(operation: body) { log.add("handler") }
    log.add(Task.isCancelled)
  }
  let bodies: [() async -> Void] = [
    { await handle {} },
    { await handle { withUnsafeCurrentTask { $0?.cancel() } } },
    { await handle { log.add(await Task { Task.isCancelled }.value) } },
    { log.add((try? await Task.sleep(nanoseconds: 1)) == nil) },
    {
      async let child = Task.isCancelled
      log.add(await child)
    },
    {
      await withTaskGroup(of: Bool.self) { group in
        log.add(group.addTaskUnlessCancelled { Task.isCancelled })
        log.add(await group.next())
        group.cancelAll()
        group.addTask { Task.isCancelled }
        log.add(await group.next())
      }
    },
  ]
  return [{ cancels.toggle() }] + bodies.map { body in { inTask(cancelled: cancels, body) } }
}
