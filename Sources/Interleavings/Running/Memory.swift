/// Looks for data races.
///
/// Vector clocks only suspect a race: two accesses that nothing seems to order. The explorer then
/// runs the schedule again and holds the first thread at its access. A race is reported only if
/// the second thread really arrives meanwhile, so an order that the clocks missed accuses nobody.
struct Memory {
  struct Access {
    let address: UInt
    let isWrite: Bool
    let strand: Strand
    let time: Int
    /// Its place among the run's accesses, and among its strand's.
    let number: (inRun: Int, inStrand: Int)
    /// The transition that it is part of.
    let transition: Int
  }

  fileprivate final class Cell {
    var write: Access?
    var reads: [Access] = []
    let resource = Resource(ordersMemory: false)
  }

  /// Kept alive, so that no other object gets one of these addresses during the run.
  var watched: [(object: AnyObject, addresses: Range<UInt>)] = []
  fileprivate(set) var suspects: [(first: Access, second: Access)] = []
  /// Such a struct looks safe, but a change to it begins before its guard is taken.
  private(set) var hasGuardInStruct: Bool = false
  fileprivate var cells: [UInt: Cell] = [:]
  fileprivate(set) var count: Int = 0
  fileprivate var sincePause: (transition: Int, count: Int) = (0, 0)
  fileprivate var held: (access: Access, step: Int)?

  mutating func watch(_ value: Any) {
    if value is any Unwatched { return }
    let mirror = Mirror(reflecting: value)
    if mirror.displayStyle == .class {
      let object = value as AnyObject
      guard !watched.contains(where: { $0.object === object }) else { return }
      watched.append((object, Platform.addresses(of: object)))
    }
    for level in sequence(first: mirror, next: \.superclassMirror)
    where level.subjectType != StandIn.Operation.self {
      for child in level.children {
        if mirror.displayStyle == .struct, child.value is any Unwatched { hasGuardInStruct = true }
        watch(child.value)
      }
    }
  }
}

/// A stand-in, whose own properties are the explorer's business.
protocol Unwatched {}

extension Run {
  /// Called before each read or write of a stored property, captured variable, static or global.
  func access(_ address: UInt, isWrite: Bool) {
    runDeferred()
    let strand = strand
    guard strand.initialisers == 0 else { return }
    if isWrite, !isLock(address) { progress() }
    scheduler.noteAccess()
    guard scenario.watchesAll || memory.watched.contains(where: { $0.addresses.contains(address) })
    else { return }
    let cell = memory.cells[address] ?? Memory.Cell()
    if cell.write == nil, cell.reads.isEmpty { memory.cells[address] = cell }
    if mode.isFilmed, !isLock(address) {
      pause(beforeAccessTo: address, isWrite: isWrite)
    } else if !isLock(address) {
      offerSwitch(before: cell, isWrite: isWrite)
    }
    guard !isLock(address) else { return }

    memory.count += 1
    strand.accesses += 1
    let access = Memory.Access(
      address: address, isWrite: isWrite, strand: strand, time: strand.clock[strand.index],
      number: (memory.count, strand.accesses), transition: scheduler.steps - 1)
    record(
      isWrite ? "writes" : "reads", isMinor: strand.quietness > 0 || !isWrite && strand.guards > 0)
    if let held = memory.held, held.access.address == address, held.access.isWrite || isWrite {
      reportRace(with: held.step, bothWrite: held.access.isWrite && isWrite)
    }
    if memory.count == mode.heldAccess {
      memory.held = (access, stepCount - 1)
      scheduler.hold(strand, isPartOfSchedule: false)
      strand.isFresh = false
      pause()
      memory.held = nil
    }
    remember(access, in: cell)
  }

  /// `&mutex` counts as a write, but it is only the way to name the lock.
  private func isLock(_ address: UInt) -> Bool {
    !world.locks.isEmpty && world.locks[address] != nil
  }

  private func offerSwitch(before cell: Memory.Cell, isWrite: Bool) {
    if memory.sincePause.transition != scheduler.steps { memory.sincePause = (scheduler.steps, 0) }
    memory.sincePause.count += 1
    // Under a guard, a switch here shows nothing that the search for races wouldn't.
    if mode.stopsAtAccesses, strand.guards == 0 {
      pause(Strand.Wait(resource: cell.resource))
      // It is about to be held, where a film stops only once.
      if memory.count + 1 == mode.heldAccess { scheduler.forgetSmallStep() }
      strand.idleSteps += 1
      scheduler.use(cell.resource, isWrite ? .change : .look)
    } else if memory.sincePause.count > 200 {
      // It may be going round a loop until another strand writes something.
      strand.idleSteps += 10
      strand.isFresh = false
      pause()
    } else if memory.count + 1 != mode.heldAccess {
      scheduler.noteSmallStep(of: strand)
    }
  }

  private func remember(_ access: Memory.Access, in cell: Memory.Cell) {
    func suspect(_ earlier: Memory.Access) {
      guard earlier.time > strand.clock[earlier.strand.index], memory.suspects.count < 50 else {
        return
      }
      memory.suspects.append((earlier, access))
    }
    if let write = cell.write { suspect(write) }
    if access.isWrite {
      cell.reads.forEach(suspect)
      cell.reads.removeAll(keepingCapacity: true)
      cell.write = access
    } else if let own = cell.reads.lastIndex(where: { $0.strand === access.strand }) {
      cell.reads[own] = access
    } else {
      cell.reads.append(access)
    }
  }

  func reportRace(with step: Int, bothWrite: Bool) {
    var message =
      "Two threads use the same variable at the same moment, \(bothWrite ? "both" : "one") "
      + "writing it, and no lock, queue or actor keeps them apart."
    if memory.hasGuardInStruct {
      message +=
        " A lock inside a struct doesn't guard the struct itself, but one in a class would."
    }
    let fault: Fault = scenario.watchesAll ? .dataRace : .unguardedState
    report(fault, .fault, message, culprits: [step, stepCount - 1])
  }
}
