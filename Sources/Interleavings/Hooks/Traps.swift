import Foundation

/// Turns a crash, or a thread that takes no step for seconds, into the end of its run.
enum Traps {
  /// The reading end of the pipe that has taken the place of standard error.
  nonisolated(unsafe) private static var errors: Int32 = -1
  nonisolated(unsafe) private(set) static var isAtTrapInstruction: Bool = false
  nonisolated(unsafe) private static var isSpinning: Bool = false
  /// How often a thread that spins may still be let go, to be stopped at a better place.
  nonisolated(unsafe) private static var reprieves: Int = 0

  static func install() {
    var ends: [Int32] = [0, 0]
    guard pipe(&ends) == 0 else { return }
    for end in ends { _ = fcntl(end, F_SETFL, O_NONBLOCK) }
    dup2(ends[1], STDERR_FILENO)
    errors = ends[0]
    for number in [SIGILL, SIGTRAP, SIGABRT, SIGSEGV, SIGBUS, SIGFPE] {
      Platform.handle(number) { Traps.caught($0) }
    }
    // Ending a run allocates, which would hang if the thread had been stopped in the allocator.
    Platform.handle(SIGUSR2) { number in
      guard Traps.reprieves > 0, !Traps.hasInterruptedProgram() else { return Traps.caught(number) }
      Traps.reprieves -= 1
    }
  }

  /// Forgets what the last run left.
  static func reset() {
    isAtTrapInstruction = false
    _ = readErrors()
  }

  /// A handler needs a stack of its own when the thread has used up the usual one.
  static func prepareThread() {
    guard Hooks.isInstalled else { return }
    var stack = stack_t()
    stack.ss_size = 1 << 18
    stack.ss_sp = malloc(1 << 18)
    sigaltstack(&stack, nil)
  }

  static func leaveThread() {
    guard Hooks.isInstalled else { return }
    var none = stack_t()
    var old = stack_t()
    none.ss_flags = Int32(SS_DISABLE)
    none.ss_size = 1 << 18
    if sigaltstack(&none, &old) == 0 { free(old.ss_sp) }
  }

  /// Waits for a run to end, and stops a thread that takes no step for seconds.
  ///
  /// It counts this process's own time and the moments at which it was asleep, so a busy machine
  /// can't make a thread seem stuck.
  /// - Returns: False if the run could not be ended.
  static func wait(
    for end: DispatchSemaphore, while progress: () -> Int, stopping carrier: () -> Carrier?
  ) -> Bool {
    var last = (progress: -1, time: clock())
    var spent: (asleep: Int, computing: Double) = (0, 0)
    while end.wait(timeout: .now() + 0.1) == .timedOut {
      let seconds = Double(clock() - last.time) / Double(CLOCKS_PER_SEC)
      if seconds < 0.001 { spent.asleep += 1 } else { spent.computing += seconds }
      if progress() != last.progress { spent = (0, 0) }
      last = (progress(), clock())
      guard spent.asleep > 25 || spent.computing > 2.5 else { continue }
      isSpinning = spent.computing > 2.5
      guard Hooks.isInstalled, let thread = carrier()?.thread else { return false }
      reprieves = isSpinning ? 2_000 : 0
      _ = hasInterruptedProgram()  // Its first call allocates too.
      return (1...10_000).contains { _ in
        pthread_kill(thread, SIGUSR2)
        return end.wait(timeout: .now() + 0.001) == .success
      }
    }
    return true
  }

  /// Whether a signal has come in the program's own code, and not deep in a library.
  @inline(__always) private static func hasInterruptedProgram() -> Bool {
    // The handler, its thunk, the system's trampoline, and the code that was interrupted.
    var frames: (UInt, UInt, UInt, UInt) = (0, 0, 0, 0)
    _ = Platform.backtrace?(&frames, 4)
    let image = Platform.programImage
    return min(frames.2 &- image, frames.3 &- image) < Platform.programSize
  }

  /// Turns a trap into a finding. The thread stays in this handler for good.
  private static func caught(_ number: Int32) {
    guard let run = Run.ofThisThread else {
      // The loop has ended by itself meanwhile.
      guard number != SIGUSR2 else { return }
      _ = signal(number, SIG_DFL)
      Explorer.send(.crashed(reason: trapMessage ?? "Fatal error: signal \(number)"))
      raise(number)
      return
    }
    run.scheduler.canAbandonLast = false
    switch number {
    case SIGUSR2 where isSpinning:
      run.neverEnds()
    case SIGUSR2:
      run.unsupported("a call that waits, and that the explorer can't see into")
    case SIGSEGV, SIGBUS:
      run.trap("a bad memory access, which endless recursion also causes")
    default:
      let message = trapMessage
      isAtTrapInstruction = message == nil && number != SIGABRT
      let overflow = "an arithmetic overflow: a result is too large or too small for its type"
      run.trap(message ?? (number == SIGABRT ? "a call of abort()" : overflow))
    }
  }

  /// The runtime has no other way to say why it traps than to print it.
  private static var trapMessage: String? {
    let kinds = ["Fatal error", "Precondition failed", "Assertion failed"]
    for line in readErrors().split(separator: "\n").reversed() {
      if let start = kinds.compactMap({ line.range(of: $0) }).first {
        return String(line[start.lowerBound...])
      }
    }
    return nil
  }

  private static func readErrors() -> String {
    guard errors >= 0 else { return "" }
    return withUnsafeTemporaryAllocation(of: UInt8.self, capacity: 1 << 16) { buffer in
      let count = max(0, read(errors, buffer.baseAddress, buffer.count))
      return String(decoding: UnsafeBufferPointer(rebasing: buffer[..<count]), as: UTF8.self)
    }
  }
}
