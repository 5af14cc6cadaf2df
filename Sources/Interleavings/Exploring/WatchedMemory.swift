/// For each strand, the latest of its moments that is known to lie in the past.
struct VectorClock {
  private var times: [Int] = []

  subscript(strand: Int) -> Int { strand < times.count ? times[strand] : 0 }

  mutating func tick(_ strand: Int) {
    while times.count <= strand { times.append(0) }
    times[strand] += 1
  }

  mutating func merge(_ other: VectorClock) {
    for (strand, time) in other.times.enumerated() {
      if strand < times.count { times[strand] = max(times[strand], time) } else { times += [time] }
    }
  }
}

extension Strand {
  /// Whatever was released into `clock` happened before this strand's next step.
  func acquire(_ clock: VectorClock) {
    self.clock.merge(clock)
  }

  func release(into clock: inout VectorClock) {
    clock.merge(self.clock)
    self.clock.tick(index)
    isFresh = false
  }
}

/// Finds data races: two accesses to one property, one of them a write, that nothing orders.
///
/// They need not be next to each other in the schedule. It is enough that no lock, queue or
/// semaphore leads from the first to the second.
struct WatchedMemory {
  struct Access {
    let address: UInt
    let isWrite: Bool
    let strand: Int
    let time: Int
    let step: Int
  }

  // Kept alive, so that no other object gets one of these addresses during the run.
  private var objects: [(object: AnyObject, addresses: Range<UInt>)] = []
  /// Such a struct looks safe, but a change to it begins before its guard is taken.
  private(set) var hasGuardInStruct: Bool = false
  private var history: [Access] = []

  mutating func watch(_ value: Any) {
    if value is any Unwatched { return }
    let mirror = Mirror(reflecting: value)
    if mirror.displayStyle == .class {
      let object = value as AnyObject
      guard !objects.contains(where: { $0.object === object }) else { return }
      objects.append((object, Platform.addresses(of: object)))
    }
    for level in sequence(first: mirror, next: \.superclassMirror)
    where level.subjectType != StandIn.Operation.self {
      for child in level.children {
        if mirror.displayStyle == .struct, child.value is any Unwatched { hasGuardInStruct = true }
        watch(child.value)
      }
    }
  }

  func contains(_ address: UInt) -> Bool {
    objects.contains { $0.addresses.contains(address) }
  }

  /// Records an access, and returns the latest earlier one that it races with.
  mutating func access(_ address: UInt, isWrite: Bool, by strand: Strand, step: Int) -> Access? {
    let rival = history.last {
      $0.address == address && ($0.isWrite || isWrite) && $0.time > strand.clock[$0.strand]
    }
    history.append(
      Access(
        address: address, isWrite: isWrite, strand: strand.index,
        time: strand.clock[strand.index], step: step))
    return rival
  }
}

/// A stand-in, whose own properties are the explorer's business.
protocol Unwatched {}

// Unoptimised Swift calls `swift_beginAccess` before it touches a stored property of a class, to
// enforce exclusive access. An explorer program is linked so that those calls arrive here.

@_cdecl("__wrap_swift_beginAccess")
public func _beginAccess(_ address: UInt, _ scratch: UInt, _ flags: UInt, _ caller: UInt) {
  Run.ofThisThread?.access(address, isWrite: flags & 1 == 1)
}

@_cdecl("__wrap_swift_endAccess")
public func _endAccess(_ scratch: UInt) {}
