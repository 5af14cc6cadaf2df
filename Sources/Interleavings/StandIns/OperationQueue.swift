import Foundation

extension StandIn {
  /// Starts ready operations by priority, and then in the order in which they were added.
  open class OperationQueue: StandInObject, Unwatched, @unchecked Sendable {
    /// Runs after everything that was added before it, and before everything that is added after.
    private final class Barrier: BlockOperation, @unchecked Sendable {}

    public static let defaultMaxConcurrentOperationCount: Int = -1
    open class var main: OperationQueue { Run.current.world.mainOperationQueue }

    open class var current: OperationQueue? {
      Run.current.running.context.operationQueue ?? (Thread.isMainThread ? main : nil)
    }

    open var name: String?
    open var qualityOfService: QualityOfService = .default
    open var underlyingQueue: DispatchQueue?
    open var progress: Progress { ownProgress }
    private lazy var ownProgress = Progress(totalUnitCount: 0)

    private let resource = Resource(ordersMemory: false)
    /// What its operations have done, which those that had to wait for them may rely on.
    private let work = Resource()
    private var column: String = "operation queue"
    private var width: Int = -1
    private var isPaused: Bool = false
    private var unfinished: [Operation] = []
    private var waiting: [Operation] = []
    private var hasHadBarrier: Bool = false

    public override init() {}

    init(on queue: DispatchQueue) {
      underlyingQueue = queue
      column = queue.column
      width = 1
      super.init()
    }

    /// - Parameter name: What a schedule calls its operations.
    package static func serial(named name: String) -> OperationQueue {
      let queue = OperationQueue()
      queue.width = 1
      queue.column = name
      return queue
    }

    open var maxConcurrentOperationCount: Int {
      get { update { width } }
      set { update(.change) { width = newValue } }
    }

    open var isSuspended: Bool {
      get { update { isPaused } }
      set { update(.change) { isPaused = newValue } }
    }

    open var operations: [Operation] { update(.change) { unfinished.filter { !($0 is Barrier) } } }
    open var operationCount: Int { operations.count }

    open func addOperation(_ operation: Operation) {
      let run = Run.current
      run.step("adds \(operation.title) to a queue", on: operation.resource)
      guard operation.queue == nil, !operation.hasLeft, !operation.ranOwnStart else {
        run.trap("\(operation.title) is added to a queue, but has been added or started before")
      }
      run.progress()
      update(operation is Barrier ? .change : nil) {
        hasHadBarrier = hasHadBarrier || operation is Barrier
        operation.queue = self
        unfinished.append(operation)
        waiting.append(operation)
      }
      run.expectToEnd(.neverEnds) { [weak operation] in
        operation.flatMap { $0.queue?.complaint(about: $0) }
      }
      operation.tellQueueOfReadiness()
      run.letOthersLook()
    }

    @preconcurrency open func addOperation(_ block: @escaping @Sendable () -> Void) {
      addOperation(BlockOperation(block: block))
    }

    @preconcurrency open func addBarrierBlock(_ block: @escaping @Sendable () -> Void) {
      addOperation(Barrier(block: block))
    }

    open func addOperations(_ operations: [Operation], waitUntilFinished waits: Bool) {
      for operation in operations { addOperation(operation) }
      for operation in operations where waits { operation.waitUntilFinished() }
    }

    open func cancelAllOperations() {
      for operation in operations { operation.cancel() }
    }

    open func waitUntilAllOperationsAreFinished() {
      let run = Run.current
      run.block(for: "a queue's operations to finish", on: resource) { self.unfinished.isEmpty }
      run.scheduler.use(work, .follow)
    }

    func isWaiting(_ operation: Operation) -> Bool { waiting.contains { $0 === operation } }

    func remove(_ operation: Operation) {
      update {
        Run.current.scheduler.use(work, .publish)
        if operation.ranOwnMain, progress.totalUnitCount > 0 { progress.completedUnitCount += 1 }
        unfinished.removeFirst(of: operation)
        waiting.removeFirst(of: operation)
      }
    }

    /// Makes a change in one step, and starts whatever can start after it.
    @discardableResult
    func update<Result>(_ use: Resource.Use? = nil, _ change: () -> Result) -> Result {
      let run = Run.current
      // While nothing makes operations wait for each other, their order is of no account.
      run.pause(Wait(resource: resource))
      run.running.activity.idleSteps += 1
      run.scheduler.use(resource, use ?? (keepsOrder ? .change : .look))
      let result = change()
      while let next = nextToStart { start(next, in: run) }
      return result
    }

    private var keepsOrder: Bool { width >= 0 || hasHadBarrier || underlyingQueue != nil }

    private var nextToStart: Operation? {
      guard !isPaused, width < 0 || unfinished.count - waiting.count < width else { return nil }
      var best: Operation?
      for operation in waiting {
        if operation is Barrier, operation !== unfinished.first { break }
        if operation !== unfinished.first, unfinished.first is Barrier { break }
        let isBetter = operation.priority.rawValue > best?.priority.rawValue ?? .min
        if operation.readiness.isReady, isBetter { best = operation }
      }
      return best
    }

    private func start(_ operation: Operation, in run: Run) {
      waiting.removeFirst(of: operation)
      let queue = underlyingQueue ?? .global()
      let ticket = queue.join(in: run)
      let name = width == 1 ? column : run.scheduler.freeName(column)
      run.scheduler.spawn(name, after: queue.turn(of: ticket, in: run)) { [self] in
        run.running.context.operationQueue = self
        run.scheduler.learn(from: operation.resource)
        if keepsOrder { run.scheduler.learn(from: work) }
        run.record("starts \(operation.title)", isNote: true)
        operation.markStart()
        queue.perform(ticket, in: run) {
          operation.isInsideStart = true
          operation.start()
          operation.isInsideStart = false
          // Foundation on Linux looks once more, and so forgives a missing notification.
          if !operation.hasLeft, run.quietly({ operation.isFinished }) { operation.leave() }
        }
      }
    }

    private func complaint(about operation: Operation) -> String? {
      var title: String { operation.title.prefix(1).uppercased() + operation.title.dropFirst() }
      // Its thread will say whether it is stuck, or is only a worker that waits for more.
      if operation.isInsideStart, Run.current.world.hasProgramReturned { return nil }
      guard isWaiting(operation) else {
        return "\(title) has started, and has not finished.\(operation.remarkOnKey)"
      }
      guard !isPaused, !operation.readiness.isReady else { return nil }
      let cause = operation.unfinishedDependency.map { other in
        let name = other.title == operation.title ? "another one" : other.title
        return "it depends on \(name)\(other.queue == nil ? ", which is on no queue" : "")"
      }
      return
        "\(title) can't start, because \(cause ?? "its queue is never told that it is ready")."
    }
  }
}
