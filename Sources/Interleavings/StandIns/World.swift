import Basics

/// The parts of the system that there is one of. Each run has its own.
final class World {
  struct KnownActor {
    weak var actor: AnyObject?
    let queue: StandIn.DispatchQueue
  }

  let clock = Resource(ordersMemory: false)
  /// The cancellation of tasks, and the order in which the children of a group end.
  let taskTree = Resource(ordersMemory: false)
  /// The end of any object that somebody refers to weakly.
  let lifetimes = Resource(ordersMemory: false)
  var weaklyHeld: Set<UInt> = []
  var tasks: [UInt32: VirtualThread] = [:]
  var actors: [ObjectIdentifier: KnownActor] = [:]
  /// The runtime doesn't keep an actor's executor alive.
  var executors: [StandIn.DispatchQueue] = []
  /// The locks and conditions of the C library, by address.
  var locks: [UInt: AnyObject] = [:]
  var hasTriedLock: Bool = false
  var random = SeededGenerator(seed: 0)
  private var names: [String: Int] = [:]

  private(set) lazy var mainThread = StandIn.Thread()
  private(set) lazy var mainOperationQueue = StandIn.OperationQueue(on: mainQueue)

  private(set) lazy var mainQueue: StandIn.DispatchQueue = {
    let queue = StandIn.DispatchQueue(label: "main")
    queue.column = "main queue"
    return queue
  }()

  private(set) lazy var globalQueue: StandIn.DispatchQueue = {
    let queue = StandIn.DispatchQueue(label: "global", attributes: .concurrent)
    queue.column = "global queue"
    queue.isGlobal = true
    return queue
  }()

  /// `&mutex` counts as a write, but it is only the way to name the lock.
  func isLock(_ address: UInt) -> Bool { !locks.isEmpty && locks[address] != nil }

  /// A name for a column: "task", and then "task 2".
  func name(_ kind: String) -> String {
    let count = (names[kind] ?? 0) + 1
    names[kind] = count
    return count == 1 ? kind : "\(kind) \(count)"
  }
}

extension StandIn {
  /// Gives the same numbers in every run, so that a schedule can be repeated.
  package struct Random: RandomNumberGenerator {
    package init() {}
    package func next() -> UInt64 { Run.current.world.random.next() }
  }
}
