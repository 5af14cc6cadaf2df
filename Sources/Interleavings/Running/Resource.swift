/// Something that threads share, such as a lock or a queue. Only steps that use the same one can
/// give different results in different orders.
final class Resource {
  enum Use {
    case look, change
    /// Taking and releasing a lock. A take can't come before the release that it waits for.
    case take, release
    /// A cause and its effect, whose order no schedule can change.
    case publish, follow

    var mayRace: Bool { self != .publish && self != .follow }
  }

  /// Whether a use tells a thread of the writes that earlier users made to memory.
  let ordersMemory: Bool
  /// Its number in the run with this serial number, in the order of first use.
  var id: (serial: Int, number: Int) = (0, 0)
  var clock = VectorClock()
  /// Unlike its address, this is never given to another.
  let identity: Int

  nonisolated(unsafe) private static var count: Int = 0

  init(ordersMemory: Bool = true) {
    self.ordersMemory = ordersMemory
    Self.count += 1
    identity = Self.count
  }
}
