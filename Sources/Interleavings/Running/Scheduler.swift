import Foundation
import Schedules

/// Lets one thread run at a time.
final class Scheduler {
  typealias Observer = (_ chosen: Int, _ options: [Candidate], Run) -> Void

  let trace = Trace()
  var clock = VirtualTime()
  private(set) var threads: [VirtualThread] = []
  private(set) var live: [VirtualThread] = []
  private(set) var running: VirtualThread!
  /// It owns the scheduler. Each step reads this, and a checked reference is slow.
  unowned(unsafe) var run: Run!
  /// A count that grows as the run's real time does, but is the same on every machine.
  private(set) var effort: Int = 200
  private(set) var isHalted: Bool = false
  /// False if the last thread has stopped where it can't be ended, as inside a signal handler.
  var canAbandonLast: Bool = true

  private var strategy: (any Strategy)?
  private var onChoice: Observer?
  private let serial: Int
  private let ended = DispatchSemaphore(value: 0)
  private let limits = RunLimits()
  private var readiness = Readiness()

  nonisolated(unsafe) private static var count: Int = 0

  init(strategy: any Strategy, onChoice: Observer?) {
    self.strategy = strategy
    self.onChoice = onChoice
    Self.count += 1
    serial = Self.count
  }

  /// Runs `first`, and every thread that it starts, until all have ended or the run is halted.
  func runToEnd(_ name: String, _ first: @escaping () -> Void) {
    spawn(name, body: first)
    hand(to: chooseNext() ?? threads[0])
    if !Traps.wait(for: ended, while: { self.trace.steps }, stopping: { self.running.carrier }) {
      run.faults.obstacle = Obstacle(.unseenWait)
    }
    trace.unfinished = live.compactMap { thread in
      guard let id = thread.wait?.resource?.id, id.serial == serial else { return nil }
      return (thread.index, id.number)
    }
    for thread in live where thread !== running || canAbandonLast { thread.carrier?.abandon() }
    // What they captured may have a `deinit` that uses stand-ins, and the run is over.
    if !live.isEmpty { for thread in threads { _ = Unmanaged.passRetained(thread) } }
    strategy = nil
    onChoice = nil
  }

  @discardableResult
  func spawn(_ name: String, after wait: Wait? = nil, body: @escaping () -> Void) -> VirtualThread {
    LoopCounter.startThread()
    // A loop may start threads and take no step. If it is counted, it has been ended before this.
    if threads.count > 3 * limits.threads { run.giveUp(.tooLong) }
    running?.activity.children += 1
    let key = (running?.key ?? 0) &* 1_000_003 &+ (running?.activity.children ?? 0)
    let thread = VirtualThread(index: threads.count, key: key, name: name)
    // A block that only sends itself again is polling too.
    thread.activity.idleSteps = (running?.activity.idleSteps ?? 0) + 1
    running?.activity.idleSteps = 0
    if running != nil, run.log.isRecording { thread.trail.position = run.site() }
    threads.append(thread)
    trace.keys.append(key)
    resume(thread, after: wait, body: body)
    return thread
  }

  /// A name that no live thread has: "global queue", or else "global queue 2".
  func freeName(_ kind: String) -> String {
    // Among many, looking for the lowest free number would make each new thread cost more.
    guard live.count <= 50 else { return "\(kind) \(threads.count + 1)" }
    let taken = live.lazy.filter { $0.name.utf8.starts(with: kind.utf8) }.map(\.name)
    guard taken.contains(kind) else { return kind }
    let names = Set(taken)
    return (2...).lazy.map { "\(kind) \($0)" }.first { !names.contains($0) } ?? kind
  }

  func resume(_ thread: VirtualThread, after wait: Wait? = nil, body: @escaping () -> Void) {
    if running != nil { use(thread.inbox, .publish) }
    thread.next = (wait, body)
    guard !thread.activity.isLive else { return }
    thread.activity.isLive = true
    thread.activity.readySince = trace.steps
    thread.wait = wait
    live.insert(thread, at: live.lastIndex { $0.index < thread.index }.map { $0 + 1 } ?? 0)
  }

  /// Notes that the running thread uses `resource`, in the current transition.
  func use(_ resource: Resource, _ use: Resource.Use) {
    let thread: VirtualThread = running
    if resource.id.serial != serial {
      resource.id = (serial, trace.resources)
      resource.clock = VectorClock()
      trace.resources += 1
    }
    trace.add((resource.id.number, use))
    if use != .follow { thread.activity.isFresh = false }
    guard resource.ordersMemory, run.rules.ordersAccesses else { return }
    if use != .publish { thread.clock.merge(resource.clock) }
    guard use != .look, use != .follow else { return }
    resource.clock.merge(thread.clock)
    thread.clock.tick(thread.index)
  }

  /// Lets the running thread see what the users of `resource` have written. Unlike a use, it
  /// doesn't tell the search that they had to come first.
  func learn(from resource: Resource) {
    if resource.id.serial == serial { running.clock.merge(resource.clock) }
  }

  /// Makes the running thread's next step come after everything that has happened so far.
  func followAll() {
    trace.note(\.followsAll)
    guard run.rules.ordersAccesses else { return }
    for other in threads { running.clock.merge(other.clock) }
    for other in threads { other.clock.tick(other.index) }
  }

  func noteProgress() {
    running.activity.idleSteps = 0
    readiness.lastProgress = trace.steps
  }

  /// A moment at which another thread may take over. Returns when `wait`, if any, has ended.
  func pause(_ wait: Wait? = nil) {
    let thread: VirtualThread = running
    defer { thread.activity.isFresh = false }
    if run.log.isRecording {
      thread.trail.position = run.site()
    } else if thread.activity.isFresh, run.schedule.savesSteps, wait?.isOver?() ?? true {
      return run.log.addSmallStep(of: thread)
    }
    stopIfTooLong()
    thread.wait = wait
    defer { thread.wait = nil }
    guard let next = chooseNext() else { run.endStuck() }
    guard next !== thread, let carrier = thread.carrier else { return }
    hand(to: next)
    carrier.sleep()
  }

  /// Ends the run here.
  func halt() -> Never {
    isHalted = true
    let carrier = running.carrier
    let isOwn = canAbandonLast
    ended.signal()
    while true { if isOwn { carrier?.sleep() } else { DispatchSemaphore(value: 0).wait() } }
  }

  /// Passes over a thread for a long time, as a slow machine might.
  func hold(_ thread: VirtualThread) {
    thread.activity.heldUntil = trace.steps + 5_000
  }

  /// A long run is held against the program only if it waits for time, or changes nothing.
  private func stopIfTooLong() {
    let idleSteps = trace.steps - readiness.lastProgress
    if idleSteps > limits.idleSteps || clock.timeOuts > limits.timeOuts { run.neverEnds() }
    guard trace.steps > limits.steps || threads.count > limits.threads else { return }
    if idleSteps > limits.idleSteps / 50 || clock.timeOuts > limits.timeOuts / 20 {
      run.neverEnds()
    }
    run.giveUp(.tooLong)
  }

  private func chooseNext() -> VirtualThread? {
    let step = trace.steps
    guard let offer = readiness.offer(among: live, after: running, at: step, clock: clock)
    else { return nil }
    let options = readiness.options
    if clock.isWindingDown, options.allSatisfy(\.isTimingOut), run.stopIfIdle() {
      return chooseNext()
    }
    var choice = strategy?.choose(among: options, usual: offer.usual, after: trace)
    if let held = choice?.held {
      hold(threads[held])
      trace.turns.append(Schedule.Turn(step: step, thread: held, holds: true))
    }
    if offer.isForced {
      choice = nil
      trace.hasGaps = true
    }
    let chosen = threads[choice?.thread ?? offer.usual]
    if chosen.index != offer.usual {
      trace.turns.append(Schedule.Turn(step: step, thread: chosen.index))
    }
    onChoice?(chosen.index, options, run)
    trace.begin(
      chosen.index, among: options, couldContinue: offer.couldContinue, entry: chosen.entry)
    run.log.addSmallStep(of: chosen)
    effort += 1 + live.count / 4 + (chosen === running ? 0 : 8)
    readiness.noteTurn(of: chosen, at: trace.steps)
    return chosen
  }

  private func hand(to thread: VirtualThread) {
    running = thread
    if let carrier = thread.carrier { return carrier.wake() }
    let carrier = Carrier.take()
    thread.carrier = carrier
    carrier.begin { self.carry(thread) }
  }

  /// Runs threads on this carrier for as long as the next one needs a carrier.
  private func carry(_ first: VirtualThread) {
    var thread = first
    while true {
      thread.wait = nil
      thread.activity.isFresh = true
      thread.activity.hasBegun = true
      stopIfTooLong()
      use(thread.inbox, .follow)
      // What the body captured is released here, since a `deinit` may use stand-ins.
      thread.next.take()?.body()
      if thread.context.task != nil { run.changeThread() }
      thread.context.thread = nil
      thread.wait = thread.next?.wait
      thread.activity.isLive = thread.next != nil
      if !thread.activity.isLive { live.removeAll { $0 === thread } }
      let next = chooseNext()
      if next == nil, !live.isEmpty { run.endStuck() }
      let carrier = thread.carrier.take()
      guard let next, next.carrier == nil else {
        carrier?.giveBack()
        if let next { hand(to: next) } else { ended.signal() }
        return
      }
      running = next
      next.carrier = carrier
      thread = next
    }
  }
}
