import Schedules

/// A stand-in, whose own properties are the explorer's business.
protocol Unwatched {}

/// Looks for data races.
///
/// Vector clocks only suspect a race: two accesses that nothing seems to order. The explorer then
/// runs the schedule again and holds the first thread at its access. A race is reported only if
/// the second thread really arrives meanwhile, so an order that the clocks missed accuses nobody.
final class RaceDetector {
  /// A variable, or one member of a struct behind a pointer.
  struct Location: Hashable {
    let address: UInt
    var field: Int = 0

    func overlaps(_ other: Location) -> Bool {
      address == other.address && (field == other.field || field == 0 || other.field == 0)
    }
  }

  struct Access {
    let location: Location
    let isWrite: Bool
    let thread: Int
    let time: Int
    /// Its place among the run's accesses, and among its thread's.
    let number: (inRun: Int, inThread: Int)
    /// The transition that it is part of.
    let transition: Int
  }

  private final class Cell {
    /// The latest write to each of its fields, and each thread's reads since.
    var accesses: [Access] = []
    let resource = Resource(ordersMemory: false)
  }

  /// Kept alive, so that no other object gets one of these addresses during the run.
  var watched: [(object: AnyObject, addresses: Range<UInt>)] = []
  private(set) var suspects: [(first: Access, second: Access)] = []
  private(set) var accesses: Int = 0
  private var accessesByThread = VectorClock()
  private var hasLockInStruct: Bool = false
  private var cells: [UInt: Cell] = [:]
  private var sincePause: (transition: Int, count: Int) = (0, 0)
  private var readsInARow: Int = 0
  private var held: (access: Access, step: Int)?

  func watch(_ value: Any) {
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
        if mirror.displayStyle == .struct, child.value is any Unwatched { hasLockInStruct = true }
        watch(child.value)
      }
    }
  }

  /// Called before each read or write of a stored property, captured variable, static or global.
  func access(_ location: Location, isWrite: Bool, in run: Run) {
    run.runDeferred()
    let thread = run.running
    guard thread.context.initialisers == 0 else { return }
    if isWrite, !run.world.isLock(location) { run.progress() }
    run.scheduler.trace.note(\.hasAccess)
    let isWatched =
      run.rules.watchesEveryVariable || watched.contains { $0.addresses.contains(location.address) }
    if !isWatched, run.rules.waitsForLongLoops {
      return interruptLongLoop(isWrite: isWrite, in: run)
    }
    guard isWatched, !run.world.isLock(location) else { return }
    let cell = cells[location.address] ?? Cell()
    if cell.accesses.isEmpty { cells[location.address] = cell }
    if run.log.isRecording {
      pauseRecording(before: location, isWrite: isWrite, in: run)
    } else {
      offerSwitch(before: cell, isWrite: isWrite, in: run)
    }
    // Another thread may have used it as a lock meanwhile.
    guard !run.world.isLock(location) else { return }

    accesses += 1
    accessesByThread.tick(thread.index)
    let access = Access(
      location: location, isWrite: isWrite, thread: thread.index, time: thread.clock[thread.index],
      number: (accesses, accessesByThread[thread.index]), transition: run.scheduler.trace.steps - 1)
    let isHidden = thread.trail.quietness > 0 || !isWrite && thread.context.guards > 0
    run.record(isWrite ? "writes" : "reads", kind: isWrite ? .write : .read, isHidden: isHidden)
    if let held, held.access.location.overlaps(location), held.access.isWrite || isWrite {
      reportRace(with: held.step, bothWrite: held.access.isWrite && isWrite, in: run)
    }
    if accesses == run.schedule.heldAccess { hold(access, in: run) }
    remember(access, in: cell, knowing: thread.clock)
  }

  /// Even where no race is looked for, a thread that spins on a variable must let others run.
  private func interruptLongLoop(isWrite: Bool, in run: Run) {
    readsInARow = isWrite || run.isOnFirstThread ? 0 : readsInARow + 1
    guard readsInARow >= 1_000 else { return }
    readsInARow = 0
    // So many reads stand for many steps that change nothing.
    run.running.activity.idleSteps += 100
    run.running.activity.sinceProgress.steps += 200
    run.running.activity.isFresh = false
    run.pause(Wait(site: run.site()))
  }

  private func hold(_ access: Access, in run: Run) {
    held = (access, run.log.count - 1)
    run.scheduler.hold(run.running)
    run.running.activity.isFresh = false
    run.pause()
    held = nil
  }

  private func offerSwitch(before cell: Cell, isWrite: Bool, in run: Run) {
    let thread = run.running
    let step = run.scheduler.trace.steps
    if sincePause.transition != step { sincePause = (step, 0) }
    sincePause.count += 1
    // Under a guard, a switch here shows nothing that the search for races wouldn't.
    if run.schedule.stopsAtAccesses, thread.context.guards == 0 {
      run.pause(Wait(resource: cell.resource))
      // It is about to be held, where a recording stops only once.
      if accesses + 1 == run.schedule.heldAccess { run.log.forgetSmallStep() }
      thread.activity.idleSteps += 1
      run.scheduler.use(cell.resource, isWrite ? .change : .look)
    } else if sincePause.count > 200 {
      // It may be going round a loop until another thread writes something.
      thread.activity.idleSteps += 10
      thread.activity.isFresh = false
      run.pause(Wait(site: run.site()))
    } else if accesses + 1 != run.schedule.heldAccess {
      run.log.addSmallStep(of: thread)
    }
  }

  /// In a recording, two threads race when they stand before one variable, one about to write it.
  private func pauseRecording(before location: Location, isWrite: Bool, in run: Run) {
    let thread = run.running
    for rival in run.scheduler.live {
      guard let theirs = rival.trail.access, theirs.location.overlaps(location),
        theirs.isWrite || isWrite
      else { continue }
      run.log.add(
        theirs.isWrite ? .write : .read, theirs.isWrite ? "writes" : "reads", in: rival,
        at: rival.trail.position)
      run.record(isWrite ? "writes" : "reads", kind: isWrite ? .write : .read)
      reportRace(with: run.log.count - 2, bothWrite: theirs.isWrite && isWrite, in: run)
      break
    }
    thread.trail.access = (location, isWrite)
    run.pause()
    thread.trail.access = nil
    thread.activity.idleSteps += 1
  }

  private func remember(_ access: Access, in cell: Cell, knowing past: VectorClock) {
    for earlier in cell.accesses where earlier.time > past[earlier.thread] && suspects.count < 50 {
      let conflicts =
        (earlier.isWrite || access.isWrite) && earlier.location.overlaps(access.location)
      if conflicts { suspects.append((earlier, access)) }
    }
    cell.accesses.removeAll { earlier in
      let isOutdated = access.isWrite || !earlier.isWrite && earlier.thread == access.thread
      return isOutdated && earlier.location == access.location
    }
    cell.accesses.append(access)
  }

  private func reportRace(with step: Int, bothWrite: Bool, in run: Run) {
    let race = Observation.Race(bothWrite: bothWrite, hasLockInStruct: hasLockInStruct)
    let fault: Fault = run.rules.watchesEveryVariable ? .dataRace : .unguardedState
    run.report(fault, .fault, .race(race), culprits: [step, run.log.count - 1])
  }
}
