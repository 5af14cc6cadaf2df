import Basics
import Foundation

/// What this process's threads are doing. Lessons and checks ask it in place of sleeping.
public enum Threads {
  public struct Sample: Equatable, Sendable {
    public let id: UInt64
    /// Running, or waiting only for a processor or the disk.
    public let wantsToRun: Bool
    public let cpuTime: TimeInterval
  }

  public static var current: UInt64 { Platform.currentThread }

  /// Every thread but the caller's and those in `ignored`.
  public static func others(except ignored: Set<UInt64> = []) -> [Sample] {
    let current = current
    return Platform.threads().filter { $0.id != current && !ignored.contains($0.id) }
  }

  /// Whether every other thread has gone as far as it can, however slow the machine is.
  ///
  /// Threads are sampled one by one, so it takes two equal samples to prove that none of them woke
  /// another in between. On Linux, `URLSession` keeps a thread busy for as long as a request is
  /// open, so there is no rest until the last one has ended.
  public static func areAtRest(except ignored: Set<UInt64> = []) -> Bool {
    let first = others(except: ignored)
    guard !first.contains(where: \.wantsToRun) else { return false }
    if Platform.wakeDelay > 0 { Thread.sleep(forTimeInterval: Platform.wakeDelay) }
    return first == others(except: ignored)
  }
}

private let kept = Locked<[any Sendable]>([])

/// Keeps `object` until the process ends.
///
/// Linux crashes if an operation finishes after a plain one that depends on it has been freed.
public func keepForEver(_ object: any Sendable) {
  kept.update { $0.append(object) }
}

extension Operation {
  /// Calls `handler` from inside the notification by which the queue learns that this finished.
  public func observeFinish(_ handler: @escaping @Sendable () -> Void) {
    keepForEver(Platform.observeFinish(of: self, handler))
  }
}

extension OperationQueue {
  /// A queue of width 1 that doesn't draw on Dispatch's shared pool. On Linux that pool has one
  /// thread a core, so an operation that blocks could hold up everything else.
  public static func withOwnThread() -> OperationQueue {
    let queue = OperationQueue()
    let thread = DispatchQueue(label: "own thread")
    keepForEver(thread)
    queue.maxConcurrentOperationCount = 1
    queue.underlyingQueue = thread
    return queue
  }
}
