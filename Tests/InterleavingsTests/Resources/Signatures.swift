// Never run. It must compile in Swift 6 mode, against the real types and against the stand-ins.

import Foundation
import Synchronization

final class Plain {
  var count: Int = 0
}

protocol Locking {
  func lock()
  func unlock()
  func `try`() -> Bool
  func withLock<Result>(_ body: () throws -> Result) rethrows -> Result
}

extension NSLock: Locking {}
extension NSRecursiveLock: Locking {}

final class OwnQueue: OperationQueue, @unchecked Sendable {
  override var maxConcurrentOperationCount: Int { didSet {} }
  override var isSuspended: Bool { didSet {} }
  override func addOperation(_ operation: Operation) {}
  override func addOperation(_ block: @escaping @Sendable () -> Void) {}
  override func addOperations(_ operations: [Operation], waitUntilFinished wait: Bool) {}
  override func cancelAllOperations() {}
  override func waitUntilAllOperationsAreFinished() {}
}

final class OwnOperation: Operation, @unchecked Sendable {
  override var isReady: Bool { super.isReady }
  override var isCancelled: Bool { super.isCancelled }
  override var description: String { name ?? "" }
  override var completionBlock: (@Sendable () -> Void)? { didSet {} }
  override var queuePriority: QueuePriority { didSet {} }
  override var qualityOfService: QualityOfService { didSet {} }
  override var dependencies: [Operation] { super.dependencies }
  override func addDependency(_ operation: Operation) {}
  override func removeDependency(_ operation: Operation) {}
  override func waitUntilFinished() {}
}

func queues(
  _ queue: DispatchQueue, _ group: DispatchGroup, _ item: DispatchWorkItem, _ plain: Plain
) {
  let semaphore = DispatchSemaphore(value: 0)
  if plain.count > 0 { queue.sync { semaphore.signal() } } else { queue.sync {} }
  let _: Int = queue.sync { semaphore.signal() }
  queue.sync(flags: .barrier) { plain.count += 1 }
  queue.async {}
  queue.async(group: group, qos: .utility, flags: [.barrier, .inheritQoS]) {}
  queue.async(group: group, execute: item)
  queue.asyncAfter(deadline: .now() + .milliseconds(1), qos: .default) {}
  queue.asyncAfter(wallDeadline: .now() + 1, execute: item)
  group.notify(queue: .main) { plain.count += 1 }
  group.notify(queue: .global(qos: .background), work: item)
  item.notify(queue: queue) { plain.count += 1 }
  DispatchQueue.concurrentPerform(iterations: 2) { _ in }
  let _: [DispatchObject] = [queue, group, semaphore]
  let _: (any DispatchSourceSignal)? = nil
  let _: (DispatchQoS, String, Bool) = (queue.qos, queue.label, queue === DispatchQueue.main)
  let source = DispatchSource.makeTimerSource(flags: .strict, queue: queue)
  source.schedule(deadline: .now(), repeating: .seconds(1), leeway: .milliseconds(1))
  source.setEventHandler(handler: nil)
}

@MainActor func onTheMainActor(_ plain: Plain, _ done: @escaping @MainActor () -> Void) {
  DispatchQueue.main.async { done() }
  DispatchQueue.main.asyncAfter(deadline: .now()) { done() }
  DispatchQueue.global().async { DispatchQueue.main.async { done() } }
  OperationQueue.main.addOperation { MainActor.assumeIsolated { done() } }
  Task { @MainActor in plain.count += 1 }
}

func operations(_ queue: OperationQueue, _ block: BlockOperation) {
  queue.underlyingQueue = .global()
  queue.maxConcurrentOperationCount = OperationQueue.defaultMaxConcurrentOperationCount
  queue.addBarrierBlock {}
  block.addExecutionBlock {}
  let _: [Operation: Int] = [block: block.executionBlocks.count]
  let _: [NSObject] = [queue, block, NSLock(), Thread.current, RunLoop.current]
  let _: (OperationQueue?, Progress) = (.current, queue.progress)
}

func threads(_ timer: Timer) {
  let thread = Thread {}
  thread.name = "worker"
  thread.stackSize = 1 << 20
  thread.qualityOfService = .userInitiated
  Thread.current.threadDictionary["key"] = 1
  Thread.sleep(until: Date())
  timer.tolerance = timer.timeInterval
  RunLoop.main.add(timer, forMode: .common)
  RunLoop.main.perform {}
  _ = RunLoop.current.run(mode: .default, before: timer.fireDate)
}

func locks(_ plain: sending Plain) -> sending Plain? {
  let mutex = Mutex<Plain?>(plain)
  let flag = Atomic(false)
  _ = flag.compareExchange(expected: false, desired: true, ordering: .acquiringAndReleasing)
  _ = flag.logicalOr(true, ordering: .relaxed)
  _ = Atomic<UInt8>(0).wrappingAdd(1, ordering: .relaxed)
  return mutex.withLock { $0.take() }
}

func tasks(_ continuation: CheckedContinuation<Plain, any Error>) async throws -> Plain {
  continuation.resume(returning: Plain())
  continuation.resume(with: Result { Plain() })
  continuation.resume(throwing: _Concurrency.CancellationError())
  let (stream, input) = AsyncStream.makeStream(of: Plain.self)
  input.yield(Plain())
  for await count in stream.map(\.count) { print(count) }
  try await Task.sleep(until: .now + .seconds(1), clock: .continuous)
  try await ContinuousClock().sleep(for: .seconds(1))
  _ = await withUnsafeContinuation { $0.resume(returning: Plain()) }
  return try await withCheckedThrowingContinuation { $0.resume(returning: Plain()) }
}

actor Isolated {
  private var plain = Plain()
  private var waiters: [CheckedContinuation<Void, Never>] = []

  func wait() async {
    await withTaskCancellationHandler {
      await withCheckedContinuation { waiters.append($0) }
      plain.count += 1
    } onCancel: {
    }
  }
}

func pointers(_ pointer: UnsafeMutablePointer<Plain>, _ buffer: UnsafeMutableBufferPointer<Int>) {
  pointer.pointee.count += buffer[0]
  swap(&pointer.pointee, &pointer[1])
  buffer[0..<1] = buffer[1..<2]
  pointer.initialize(to: pointer.move())
}
