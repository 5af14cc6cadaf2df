import Basics

/// A generated program of a few threads and blocks, over every kind of waiting.
struct SmallProgram {
  enum Patience: CaseIterable { case forever, limited, none }

  /// Something that a thread takes, and gives back.
  enum Guard: Hashable {
    case lock(Int)
    case recursiveLock
    case readLock
    case writeLock
    /// The number of each is its first value, but for the last, which also begins at 1.
    case semaphore(Int)
    /// Taken when it has this condition, if there is one, and given back with it.
    case conditionLock(Int?)
    /// To take it is to enter it.
    case group
  }

  enum Route: CaseIterable {
    case serial, serialSync, concurrent, concurrentSync, barrier, barrierSync
    case operationQueue, workItem, groupNotification
  }

  enum Step {
    case swap(cell: Int)
    case load(cell: Int)
    /// If it doesn't get it, it skips so many steps.
    case take(Guard, Patience, skipping: Int)
    case give(Guard)
    case waitForGroup(Patience)
    /// With an `NSCondition`: waits until a variable has the value, or sets it and signals.
    case awaitValue(Int)
    case setValue(Int, wakingAll: Bool)
    case send(block: Int, Route)
    case join(block: Int)
  }

  static let semaphoreValues = [0, 1, 2, 1]

  /// The first `threads` of them begin at once. The others are blocks.
  private(set) var bodies: [[Step]]
  let threads: Int
  private var random: SeededGenerator
  /// A program keeps to a few kinds, so that its threads meet.
  private var guards: [Guard] = []
  private var kinds: [Int] = []
  private var routes: [Route] = []

  init(seed: Int) {
    random = SeededGenerator(seed: UInt64(seed))
    threads = 2 + random.below(2)
    bodies = Array(repeating: [], count: threads)
    let families: [[Guard]] = [
      [.lock(0), .lock(1)], [.semaphore(1), .semaphore(3)], [.semaphore(2), .semaphore(1)],
      [.semaphore(0), .lock(0)], [.readLock, .writeLock], [.recursiveLock, .lock(0)],
      [.conditionLock(nil), .conditionLock(0), .conditionLock(1)], [.group],
    ]
    guards = pick(families) + (random.below(2) == 0 ? pick(families) : [])
    kinds = [0, 1, 1] + (0..<2).map { _ in random.below(6) }
    routes = (0..<3).map { _ in pick(Route.allCases) }
    for thread in 0..<threads {
      let steps = (0..<(threads == 2 ? 2 : 1 + random.below(2))).flatMap { _ in statement(depth: 0)
      }
      bodies[thread] = steps
    }
  }

  private mutating func pick<Value>(_ values: [Value]) -> Value {
    values[random.below(values.count)]
  }

  /// - Parameter depth: From 1 on it is inside a guard, and at 10 inside a block.
  private mutating func statement(depth: Int) -> [Step] {
    let patience = pick([Patience.forever, .forever, .forever, .limited, .none])
    switch depth % 10 == 2 ? 0 : pick(kinds) {
    case 1:
      let taken = pick(guards)
      // A block may run on its sender's thread, which would then hold the lock already.
      guard taken != .recursiveLock || depth < 10 else { return [] }
      var given = taken
      if case .conditionLock = taken { given = .conditionLock(random.below(2)) }
      let inside = statement(depth: depth + 1) + [.give(given)]
      return [.take(taken, patience, skipping: inside.count)] + inside
    case 2:
      let semaphore = Guard.semaphore(random.below(2))
      return [random.below(2) == 0 ? .give(semaphore) : .take(semaphore, patience, skipping: 0)]
    case 3:
      let value = 1 + random.below(2)
      return [
        random.below(2) == 0
          ? .awaitValue(value) : .setValue(value, wakingAll: random.below(3) == 0)
      ]
    case 4 where depth < 10:
      let route = pick(routes)
      let body = statement(depth: 11)
      bodies.append(body)
      let block = bodies.count - 1
      let isSync = [.serialSync, .concurrentSync, .barrierSync].contains(route)
      let isJoined = [.operationQueue, .workItem].contains(route) && random.below(2) == 0
      return [.send(block: block, route)] + (isSync || isJoined ? [.join(block: block)] : [])
    case 5 where guards.contains(.group):
      return [.waitForGroup(patience), .load(cell: 0)]
    default:
      let cell = random.below(4) / 3
      return [random.below(4) == 0 ? .load(cell: cell) : .swap(cell: cell)]
    }
  }

  /// For each step of each body: what it saw, or nil if it never ended.
  typealias Outcome = [[Int?]]

  var emptyOutcome: Outcome { bodies.map { $0.map { _ in nil } } }
}
