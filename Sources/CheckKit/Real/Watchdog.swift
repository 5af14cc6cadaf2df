import Basics
import Foundation
import Schedules

/// Tells a hang from a slow machine.
///
/// Time on the wall says nothing: a busy machine can keep a right answer waiting for seconds. So
/// only two things use up the watchdog's patience: time in which no thread even wants to run, and
/// processor time really spent.
enum Watchdog {
  enum Hang {
    case idle
    case spinning(threads: Set<UInt64>)
  }

  static let patience: TimeInterval = 2.5
  private static let tick: TimeInterval = 0.1

  /// Threads that an earlier check left spinning. They must not count against later checks.
  static let runaways = Locked<Set<UInt64>>([])

  /// Waits for `done`. Patience starts afresh whenever `progress` changes.
  static func watch(until done: DispatchSemaphore, progress: () -> Int) -> Hang? {
    var step = progress()
    var spent: (idle: TimeInterval, busy: TimeInterval) = (0, 0)
    var previous = Threads.others(except: runaways.value)
    while done.wait(timeout: .now() + tick) == .timedOut {
      let threads = Threads.others(except: runaways.value)
      if !threads.contains(where: \.wantsToRun) { spent.idle += tick }
      for thread in threads {
        spent.busy += thread.cpuTime - (previous.first { $0.id == thread.id }?.cpuTime ?? 0)
      }
      previous = threads
      if step != progress() {
        step = progress()
        spent = (0, 0)
      }
      if spent.idle >= patience { return .idle }
      if spent.busy >= patience {
        return .spinning(threads: Set(threads.filter(\.wantsToRun).map(\.id)))
      }
    }
    return nil
  }
}
