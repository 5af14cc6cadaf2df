import Foundation

/// Lets one strand run at a time.
final class Scheduler {
  /// A strand that could have been chosen.
  struct Option {
    let strand: Int
    let isPolling: Bool
    let isTimingOut: Bool
  }

  private(set) var strands: [Strand] = []
  private(set) var live: [Strand] = []
  private(set) var running: Strand!
  unowned var run: Run!
  /// How many transitions there have been. Only the first few thousand are recorded.
  private(set) var steps: Int = 0
  private(set) var transitions: [Transition] = []
  private(set) var uses: [(resource: Int, use: Resource.Use)] = []
  private(set) var offered: [Option] = []
  /// Where this run left the usual course, which is all that it takes to repeat it.
  private(set) var turns: [Schedule.Turn] = []
  /// If the run is traced: who ran after each moment at which a film would stop.
  private(set) var smallSteps: [Int] = []
  /// Whether a choice was not the strategy's to make, or is missing from `transitions`.
  private(set) var wasForced: Bool = false
  /// A count that grows as the run's real time does, but is the same on every machine.
  private(set) var effort: Int = 200
  /// It doesn't begin at 0, which Dispatch takes to mean "now".
  var now: Nanoseconds = 1_000_000_000
  private(set) var timeOuts: Int = 0
  /// Whether long waits never run out, as in a check, which doesn't last that long.
  var holdsLongWaits: Bool = false
  var lastProgress: Int = 0

  private var strategy: (any Strategy)?
  private let ended = DispatchSemaphore(value: 0)
  private var options: [Strand] = []
  private var resources: Int = 0

  static let mostRecorded: Int = 5_000
  private static let mostSteps: Int = 1_000_000
  private static let mostIdleSteps: Int = 100_000
  private static let mostStrands: Int = 3_000

  init(strategy: any Strategy) {
    self.strategy = strategy
  }

  /// Runs `first`, and every strand that it starts, until all have ended or the run is halted.
  func runToEnd(_ name: String, _ first: @escaping () -> Void) {
    spawn(name, body: first)
    hand(to: chooseNext() ?? strands[0])
    if !Hooks.wait(for: ended, while: { self.steps }, stopping: { self.running.carrier }) {
      run.obstacle = Run.unseenWait
    }
    // The last strand to run has stopped for good, perhaps inside a signal handler.
    for strand in live where strand !== running || run.canAbandonLast { strand.carrier?.abandon() }
    // What they captured may have a `deinit` that uses stand-ins, and the run is over.
    if !live.isEmpty { for strand in strands { _ = Unmanaged.passRetained(strand) } }
    strategy = nil
  }

  @discardableResult
  func spawn(_ name: String, after wait: Strand.Wait? = nil, body: @escaping () -> Void) -> Strand {
    running?.children += 1
    let key = (running?.key ?? 0) &* 1_000_003 &+ (running?.children ?? 0)
    let strand = Strand(index: strands.count, key: key, name: name)
    // A block that only sends itself again is polling too.
    strand.idleSteps = (running?.idleSteps ?? 0) + 1
    running?.idleSteps = 0
    if running != nil, run.mode.isFilmed { strand.position = run.site() }
    strands.append(strand)
    resume(strand, after: wait, body: body)
    return strand
  }

  /// A name that no live strand has: "global queue", or else "global queue 2".
  func freeName(_ kind: String) -> String {
    let taken = live.lazy.filter { $0.name.utf8.starts(with: kind.utf8) }.map(\.name)
    guard taken.contains(kind) else { return kind }
    let names = Set(taken)
    return (2...).lazy.map { "\(kind) \($0)" }.first { !names.contains($0) } ?? kind
  }

  func resume(_ strand: Strand, after wait: Strand.Wait? = nil, body: @escaping () -> Void) {
    if running != nil { use(strand.inbox, .publish) }
    strand.next = (wait, body)
    guard !strand.isLive else { return }
    strand.isLive = true
    strand.wait = wait
    strand.readySince = steps
    live.insert(strand, at: live.lastIndex { $0.index < strand.index }.map { $0 + 1 } ?? 0)
  }

  /// Notes that the running strand uses `resource`, in the current transition.
  func use(_ resource: Resource, _ use: Resource.Use) {
    let strand: Strand = running
    if resource.id.serial != run.serial {
      resource.id = (run.serial, resources)
      resource.clock = VectorClock()
      resources += 1
    }
    if steps <= Self.mostRecorded {
      uses.append((resource.id.number, use))
      transitions[steps - 1].uses = transitions[steps - 1].uses.lowerBound..<uses.count
    }
    if use != .follow { strand.isFresh = false }
    guard resource.ordersMemory else { return }
    if use != .publish { strand.clock.merge(resource.clock) }
    guard use != .look, use != .follow else { return }
    resource.clock.merge(strand.clock)
    strand.clock.tick(strand.index)
  }

  func noteAccess() {
    if steps <= Self.mostRecorded { transitions[steps - 1].hasAccess = true }
  }

  /// Lets the running strand see what the users of `resource` have written. Unlike a use, it
  /// doesn't tell the search that they had to come first.
  func learn(from resource: Resource) {
    if resource.id.serial == run.serial { running.clock.merge(resource.clock) }
  }

  /// Makes the running strand's next step come after everything that has happened so far.
  func followAll() {
    if steps <= Self.mostRecorded { transitions[steps - 1].followsAll = true }
    for other in strands { running.clock.merge(other.clock) }
    for other in strands { other.clock.tick(other.index) }
  }

  /// A moment at which another strand may take over. Returns when `wait`, if any, has ended.
  func pause(_ wait: Strand.Wait? = nil) {
    let strand: Strand = running
    defer { strand.isFresh = false }
    if run.mode.isFilmed {
      strand.position = run.site()
    } else if strand.isFresh, run.mode.savesSteps, wait?.isOver?() ?? true {
      return noteSmallStep(of: strand)
    }
    stopIfTooLong()
    strand.wait = wait
    defer { strand.wait = nil }
    guard let next = chooseNext() else { run.endStuck() }
    guard next !== strand, let carrier = strand.carrier else { return }
    hand(to: next)
    carrier.sleep()
  }

  func noteSmallStep(of strand: Strand) {
    if run.mode.tracedSteps != nil { smallSteps.append(strand.index) }
  }

  func forgetSmallStep() { _ = smallSteps.popLast() }

  /// Moves the clock on, because a wait has run out.
  func pass(to deadline: Nanoseconds) {
    now = max(now, deadline) + 1_000
    timeOuts += 1
  }

  /// When the strand's wait can run out.
  func deadline(of strand: Strand) -> Nanoseconds? {
    guard case .until(let deadline) = strand.wait?.patience else { return nil }
    return holdsLongWaits && strand.wait?.isLong == true ? nil : deadline
  }

  /// Ends the run here.
  func halt() -> Never {
    let carrier = running.carrier
    let isOwn = run.canAbandonLast
    ended.signal()
    while true { if isOwn { carrier?.sleep() } else { DispatchSemaphore(value: 0).wait() } }
  }

  /// Passes over a strand for a long time, as a slow machine might.
  func hold(_ strand: Strand, isPartOfSchedule: Bool = true) {
    strand.heldUntil = steps + 5_000
    if isPartOfSchedule {
      turns.append(Schedule.Turn(step: steps, strand: strand.index, holds: true))
    }
  }

  /// A long run is held against the program only if it waits for time, or changes nothing.
  private func stopIfTooLong() {
    let idleSteps = steps - lastProgress
    if idleSteps > Self.mostIdleSteps || timeOuts > 20_000 { run.neverEnds() }
    guard steps > Self.mostSteps || strands.count > Self.mostStrands else { return }
    if idleSteps > 2_000 || timeOuts > 1_000 { run.neverEnds() }
    run.giveUp("one run takes over a million steps, or starts over 3,000 blocks and tasks")
  }

  private func chooseNext() -> Strand? {
    findOptions()
    guard !options.isEmpty else { return nil }
    let couldContinue = options.contains { $0 === running && !$0.isTimingOut && !$0.isPolling }
    // However the strategy chooses, whatever can run does run in the end.
    let longest = options.min { $0.readySince < $1.readySince } ?? options[0]
    let isOverdue = steps - longest.readySince > 1_000 + 20 * options.count
    let busy = options.first { !$0.isTimingOut && !$0.isPolling }
    let usual: Strand = isOverdue ? longest : couldContinue ? running : busy ?? longest
    var choice = strategy?.choose(among: options, usual: usual, in: self) ?? usual
    if isOverdue { choice = usual }
    if choice !== usual { turns.append(Schedule.Turn(step: steps, strand: choice.index)) }
    if isOverdue || steps >= Self.mostRecorded { wasForced = true }
    if steps < Self.mostRecorded { record(choice, couldContinue: couldContinue) }
    noteSmallStep(of: choice)
    steps += 1
    effort += 1 + live.count / 4 + (choice === running ? 0 : 8)
    choice.readySince = steps
    if choice.sinceProgress.moment != lastProgress { choice.sinceProgress = (lastProgress, 0) }
    choice.sinceProgress.steps += 1
    return choice
  }

  private func findOptions() {
    var earliest = Nanoseconds.max
    for strand in live {
      strand.isTimingOut = strand.wait?.isOver?() == false
      let deadline = strand.isTimingOut ? deadline(of: strand) : strand.nextDeadline?()
      earliest = min(earliest, deadline ?? .max)
    }
    options.removeAll(keepingCapacity: true)
    var isBusy = false
    for strand in live {
      if !strand.isTimingOut || deadline(of: strand) == earliest {
        isBusy = isBusy || !strand.isTimingOut && !isOnlyPolling(strand)
        if strand.heldUntil <= steps {
          options.append(strand)
          continue
        }
      }
      strand.readySince = steps
    }
    if !isBusy, let waiter = live.first(where: { $0.wait?.patience == .untilIdle }) {
      waiter.isTimingOut = false
      waiter.idleSteps = 0
      options.append(waiter)
    }
    guard options.isEmpty else { return }
    if let held = live.first(where: { $0.heldUntil > steps }) {
      held.heldUntil = 0
      return findOptions()
    }
    options += live.filter { $0.wait?.patience == .untilTheEnd }.prefix(1)
  }

  /// Whether it has had ample time to see the latest change, and still only looks.
  private func isOnlyPolling(_ strand: Strand) -> Bool {
    strand.isPolling && strand.sinceProgress.moment == lastProgress
      && strand.sinceProgress.steps > 200
  }

  private func record(_ choice: Strand, couldContinue: Bool) {
    let start = offered.count
    for option in options {
      offered.append(
        Option(strand: option.index, isPolling: option.isPolling, isTimingOut: option.isTimingOut))
    }
    transitions.append(
      Transition(
        strand: choice.index, uses: uses.count..<uses.count, options: start..<offered.count,
        couldContinue: couldContinue, knownResources: resources))
  }

  private func hand(to strand: Strand) {
    running = strand
    if let carrier = strand.carrier { return carrier.wake() }
    let carrier = Carrier.take()
    strand.carrier = carrier
    carrier.begin { self.carry(strand) }
  }

  /// Runs strands on this thread for as long as the next one needs a thread.
  private func carry(_ first: Strand) {
    var strand = first
    while true {
      strand.wait = nil
      strand.isFresh = true
      strand.hasBegun = true
      stopIfTooLong()
      use(strand.inbox, .follow)
      // What the body captured is released here, since a `deinit` may use stand-ins.
      strand.next.take()?.body()
      strand.thread = nil
      strand.wait = strand.next?.wait
      strand.isLive = strand.next != nil
      if !strand.isLive { live.removeAll { $0 === strand } }
      let next = chooseNext()
      if next == nil, !live.isEmpty { run.endStuck() }
      let carrier = strand.carrier.take()
      guard let next, next.carrier == nil else {
        carrier?.giveBack()
        if let next { hand(to: next) } else { ended.signal() }
        return
      }
      running = next
      next.carrier = carrier
      strand = next
    }
  }
}
