import Foundation
import Schedules

extension StandIn {
  /// An operation that is being observed, as it is on Apple's platforms: each notification reads
  /// the property that it names.
  open class Operation: StandInObject, @unchecked Sendable {
    public typealias QueuePriority = Foundation.Operation.QueuePriority

    /// A `didChangeValue`, as an observer received it.
    struct Change {
      let key: String
      /// The value at the matching `willChangeValue`, if there was one.
      let old: Bool?
      let new: Bool
      let thread: Int
    }

    private struct Dependent {
      weak var operation: Operation?
    }

    open var name: String?
    open var qualityOfService: QualityOfService = .default
    open var threadPriority: Double = 0.5

    /// Guards what the real class keeps under a lock.
    let resource = Resource()
    private(set) var changes: [Change] = []
    private(set) var ranOwnStart: Bool = false
    private(set) var ranOwnMain: Bool = false
    private(set) var ranOwnCancel: Bool = false
    /// Whether a queue would have let it go.
    private(set) var hasLeft: Bool = false
    /// The latest notification that nobody can hear, although its key is nearly right.
    private var misspeltKey: (sent: String, meant: String)?
    /// A sentence about that, with a space before it, or nothing.
    var remarkOnKey: String {
      misspeltKey.map {
        " It sent the key \"\($0.sent)\", but the documented key is \"\($0.meant)\"."
      } ?? ""
    }
    var onChange: ((Change) -> Void)?
    /// Called inside each `willChangeValue` and `didChangeValue` that an observer can hear.
    var onNotification: (() -> Void)?
    var queue: OperationQueue?
    var isInsideStart: Bool = false
    var observers = Observers()
    /// What its queue believes, and the number of the read that said so.
    private(set) var readiness: (isReady: Bool, read: Int) = (false, 0)
    private(set) var priority: QueuePriority = .normal

    private var reads: Int = 0
    private var wasCancelled: Bool = false
    private var completion: (@Sendable () -> Void)?
    private var announced: [(key: String, old: Bool, thread: Int)] = []
    private var prerequisites: [Operation] = []
    private var dependents: [Dependent] = []
    private var ownState: (isExecuting: Bool, isFinished: Bool) = (false, false)

    public override init() {}

    open var isExecuting: Bool { look("isExecuting") { ownState.isExecuting } }
    open var isFinished: Bool { look("isFinished") { ownState.isFinished } }
    open var isCancelled: Bool { look("isCancelled") { wasCancelled } }
    open var isAsynchronous: Bool { false }
    open var isConcurrent: Bool { false }
    open var dependencies: [Operation] { look("dependencies") { prerequisites } }

    open var isReady: Bool {
      look("isReady") {
        for other in prerequisites { Run.current.scheduler.use(other.resource, .look) }
        return isUnblocked
      }
    }

    open var queuePriority: QueuePriority {
      get { look("queuePriority") { priority } }
      set {
        Run.current.step("sets queuePriority", on: resource)
        guard let queue else {
          priority = newValue
          return
        }
        queue.update(.change) { priority = newValue }
      }
    }

    open var completionBlock: (@Sendable () -> Void)? {
      get { look("completionBlock") { completion } }
      set {
        Run.current.step("sets completionBlock", on: resource)
        completion = newValue
      }
    }

    open func main() {}

    open func start() {
      let run = Run.current
      run.step(
        "Operation's own start() runs", on: resource, isNote: run.rules.narration == .superCalls)
      if ownState.isFinished { return }
      if ranOwnStart { run.trap("an operation is started while it is executing") }
      if queue == nil, !isUnblocked { run.trap("an operation is started before it is ready") }
      ranOwnStart = true
      if !wasCancelled {
        change(["isExecuting"]) { ownState.isExecuting = true }
        ranOwnMain = true
        main()
      }
      change(["isExecuting", "isFinished"]) { ownState = (false, true) }
    }

    open func cancel() {
      ranOwnCancel = true
      let run = Run.current
      let isInScript = run.rules.narration == .script
      let text = isInScript ? "\(title) is cancelled" : "Operation's own cancel() runs"
      run.step(text, on: resource, isNote: run.rules.narration != .lines)
      guard !hasLeft, !wasCancelled else { return }
      run.progress()
      let watching = observers.all.filter { $0.key == "isCancelled" }
      for observation in watching { observation.willChange() }
      wasCancelled = true
      for observation in watching { observation.didChange() }
      run.mark(.cancelled, in: lane)
      if !prerequisites.isEmpty || !readiness.isReady { tellQueueOfReadiness() }
    }

    open func addDependency(_ operation: Operation) {
      let run = Run.current
      run.step("adds a dependency", on: resource)
      guard !prerequisites.contains(where: { $0 === operation }) else { return }
      run.progress()
      run.scheduler.use(operation.resource, .look)
      prerequisites.append(operation)
      operation.dependents.append(Dependent(operation: self))
      tellQueueOfReadiness()
    }

    open func removeDependency(_ operation: Operation) {
      Run.current.step("removes a dependency", on: resource)
      prerequisites.removeFirst(of: operation)
      tellQueueOfReadiness()
    }

    open func waitUntilFinished() {
      Run.current.block(for: "\(title) to finish", on: resource) { self.hasLeft }
    }

    public func willChangeValue(
      forKey key: String, file: StaticString = #filePath, line: UInt = #line
    ) {
      will(key, at: Caller(file, line))
    }

    public func didChangeValue(
      forKey key: String, file: StaticString = #filePath, line: UInt = #line
    ) {
      did(key, at: Caller(file, line))
    }

    // For code that passes the method itself, as in `keys.forEach(willChangeValue)`.
    @_disfavoredOverload public func willChangeValue(forKey key: String) { will(key, at: nil) }
    @_disfavoredOverload public func didChangeValue(forKey key: String) { did(key, at: nil) }

    open class func keyPathsForValuesAffectingValue(forKey key: String) -> Set<String> {
      let keys = exploredMember("keyPathsForValuesAffecting" + key.withCapital)
      return Set(keys.map { Mirror(reflecting: $0).children.map { "\($0.value)" } } ?? [])
    }

    open class func automaticallyNotifiesObservers(forKey key: String) -> Bool {
      exploredMember("automaticallyNotifiesObserversOf" + key.withCapital) as? Bool ?? true
    }

    // `course audit` overrides these, to offer what the Objective-C runtime would find by name.
    open var exploredHasDependentKeys: Bool { false }
    open class func exploredMember(_ name: String) -> Any? { nil }
    open func exploredProperty(_ name: String) -> Any? { nil }

    /// Calls `handler` from inside the first notification that says it has finished.
    package func whenFinishIsAnnounced(_ handler: @escaping () -> Void) {
      Run.current.quietly { Run.current.step("observes it", on: resource) }
      guard !hasLeft else { return handler() }
      var handler = Optional(handler)
      onChange = { [earlier = onChange] change in
        earlier?(change)
        if change.key == "isFinished", change.new { handler.take()?() }
      }
    }

    /// Its row in a timeline.
    private lazy var lane: String = Run.current.world.name(name ?? String(title.dropFirst(4)))
    /// Who made it finish, and where.
    private(set) var leaving: (thread: VirtualThread, site: Site)?
    private var isMarkedAsStarted: Bool = false

    func markStart() {
      if !isMarkedAsStarted { Run.current.mark(.started, in: lane) }
      isMarkedAsStarted = true
    }

    var unfinishedDependency: Operation? { prerequisites.first { !$0.hasLeft } }
    private var isUnblocked: Bool { wasCancelled || unfinishedDependency == nil }

    /// Of two reads that overlap, the one that began later has seen the later change.
    func tellQueueOfReadiness() {
      guard let queue, queue.isWaiting(self) else { return }
      reads += 1
      let read = reads
      let isReady = observe("isReady") == true
      queue.update {
        Run.current.scheduler.use(resource, .change)
        if read > readiness.read { readiness = (isReady, read) }
      }
    }

    /// Lets its queue, its dependents and its completion block know that it has finished.
    func leave() {
      let run = Run.current
      run.quietly { run.step("leaves its queue", on: resource) }
      guard !hasLeft else { return }
      hasLeft = true
      leaving = (run.running, run.site())
      run.mark(.finished, in: lane)
      run.progress()
      if let completion = completion.take() { run.thread("completion block", completion) }
      for dependent in dependents.compactMap(\.operation) {
        run.quietly { run.step("tells a dependent", on: dependent.resource) }
        dependent.tellQueueOfReadiness()
      }
      queue.take()?.remove(self)
    }

    private func look<Value>(_ property: String, _ value: () -> Value) -> Value {
      Run.current.step("reads \(property)", on: resource, .look)
      return value()
    }

    private func change(_ keys: [String], _ body: () -> Void) {
      let run = Run.current
      run.quietly {
        for key in keys { will(key, at: nil) }
        run.step("changes its state", on: resource)
        body()
        for key in keys { did(key, at: nil) }
      }
    }

    private func will(_ key: String, at place: Caller?) {
      let run = Run.current
      run.record("will change \(key)", at: place)
      for key in [key] + keys(dependingOn: key) {
        for observation in observers.all where observation.key == key { observation.willChange() }
        if let old = observe(key) { announced.append((key, old, run.running.index)) }
      }
    }

    private func did(_ key: String, at place: Caller?) {
      Run.current.record("did change \(key)", at: place)
      for key in [key] + keys(dependingOn: key) {
        for observation in observers.all where observation.key == key { observation.didChange() }
        hear(key)
      }
    }

    /// The threads that have sent a `willChangeValue` for this key, and no `didChangeValue` yet.
    func threadsAboutToChange(_ key: String) -> [Int] {
      announced.filter { $0.key == key }.map(\.thread)
    }

    /// What its queue makes of a `didChangeValue`.
    private func hear(_ key: String) {
      let run = Run.current
      if key == "isReady" || key == "ready", queue != nil { return tellQueueOfReadiness() }
      // A queue also answers to the key that a key path gives.
      let key = key == "finished" && run.rules.acceptsShortKeys ? "isFinished" : key
      let meant = ["isReady", "isExecuting", "isFinished"].first {
        $0 != key && [$0.lowercased(), $0.dropFirst(2).lowercased()].contains(key.lowercased())
      }
      if let meant { misspeltKey = (key, meant) }
      guard let new = observe(key) else { return }
      let thread = run.running.index
      let match =
        announced.lastIndex { $0.key == key && $0.thread == thread }
        ?? announced.lastIndex { $0.key == key }
      let change = Change(
        key: key, old: match.map { announced.remove(at: $0).old }, new: new, thread: thread)
      changes.append(change)
      if key == "isExecuting", new { markStart() }
      observing { onChange?(change) }
      if key == "isFinished", new { leave() }
    }

    private func observing<Result>(_ body: () -> Result) -> Result {
      let run = Run.current
      let thread = run.running
      let wasObserving = thread.context.isObserving
      thread.context.isObserving = true
      defer { thread.context.isObserving = wasObserving }
      return run.quietly(body)
    }

    private func observe(_ key: String) -> Bool? {
      let run = Run.current
      if run.rules.observersAvoidLocks, run.running.context.guards > 0 { return nil }
      return observing {
        if ["isExecuting", "isFinished"].contains(key) { onNotification?() }
        return switch key {
        case "isReady": isReady
        case "isExecuting": isExecuting
        case "isFinished": isFinished
        case "isCancelled": isCancelled
        default: nil
        }
      }
    }
  }
}

extension String {
  fileprivate var withCapital: String { prefix(1).uppercased() + dropFirst() }
}
