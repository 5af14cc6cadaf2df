// Chance would make a schedule impossible to repeat, so the numbers follow from the schedule.

import Foundation
import Interleavings

private func drawn<Value>(_ draw: (inout StandIn.Random) -> Value) -> Value {
  var generator = StandIn.Random()
  return draw(&generator)
}

extension FixedWidthInteger {
  public static func random(in range: Range<Self>) -> Self {
    drawn { random(in: range, using: &$0) }
  }
  public static func random(in range: ClosedRange<Self>) -> Self {
    drawn { random(in: range, using: &$0) }
  }
}

extension BinaryFloatingPoint where RawSignificand: FixedWidthInteger {
  public static func random(in range: Range<Self>) -> Self {
    drawn { random(in: range, using: &$0) }
  }
  public static func random(in range: ClosedRange<Self>) -> Self {
    drawn { random(in: range, using: &$0) }
  }
}

extension Bool {
  public static func random() -> Bool { drawn { random(using: &$0) } }
}

extension Collection {
  public func randomElement() -> Element? { drawn { randomElement(using: &$0) } }
}

extension Sequence {
  public func shuffled() -> [Element] { drawn { shuffled(using: &$0) } }
}

extension MutableCollection where Self: RandomAccessCollection {
  public mutating func shuffle() { drawn { shuffle(using: &$0) } }
}

public struct SystemRandomNumberGenerator: RandomNumberGenerator, Sendable {
  public init() {}
  public mutating func next() -> UInt64 { drawn { $0.next() } }
}

extension UUID {
  public init() {
    self.init(
      uuid: unsafeBitCast((StandIn.nextIdentifier(), StandIn.nextIdentifier()), to: uuid_t.self))
  }
}
