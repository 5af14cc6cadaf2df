import Foundation
import Interleavings

public enum ExploredContinuous {}
public enum ExploredSuspending {}
public typealias ContinuousClock = StandIn.VirtualClock<ExploredContinuous>
public typealias SuspendingClock = StandIn.VirtualClock<ExploredSuspending>

// Exploring renames `.continuous` and `.suspending` to these.
extension Clock where Self == ContinuousClock {
  public static var exploredContinuous: Self { Self() }
}

extension Clock where Self == SuspendingClock {
  public static var exploredSuspending: Self { Self() }
}

extension Date {
  public init() { self = StandIn.date }
  public init(timeIntervalSinceNow interval: TimeInterval) { self = StandIn.date + interval }
  public static var now: Date { StandIn.date }
  public var timeIntervalSinceNow: TimeInterval { timeIntervalSince(StandIn.date) }
}

extension DispatchTime {
  public static func now() -> DispatchTime { DispatchTime(uptimeNanoseconds: StandIn.uptime) }
}

extension DispatchWallTime {
  public static func now() -> DispatchWallTime {
    DispatchWallTime(timespec: timespec(StandIn.date))
  }
}

extension ProcessInfo {
  public var systemUptime: TimeInterval { Double(StandIn.uptime) / 1e9 }
}

extension timespec {
  init(_ date: Date) {
    let (seconds, fraction) = modf(date.timeIntervalSince1970)
    self.init(tv_sec: Int(seconds), tv_nsec: Int(fraction * 1e9))
  }
}

// swift-format-ignore: AlwaysUseLowerCamelCase
public func CFAbsoluteTimeGetCurrent() -> TimeInterval {
  StandIn.date.timeIntervalSinceReferenceDate
}

@discardableResult public func sleep(_ seconds: UInt32) -> UInt32 {
  Thread.sleep(forTimeInterval: Double(seconds))
  return 0
}

@discardableResult public func usleep(_ microseconds: UInt32) -> Int32 {
  Thread.sleep(forTimeInterval: Double(microseconds) / 1e6)
  return 0
}
