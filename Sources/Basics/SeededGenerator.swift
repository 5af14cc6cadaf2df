/// SplitMix64: the same numbers for the same seed, on every machine.
package struct SeededGenerator: RandomNumberGenerator, Sendable {
  private var state: UInt64

  package init(seed: UInt64) {
    state = seed
  }

  package mutating func next() -> UInt64 {
    state &+= 0x9E37_79B9_7F4A_7C15
    // These divisions are shifts, which would be generic calls in an unoptimised build.
    var value = (state ^ (state / 0x4000_0000)) &* 0xBF58_476D_1CE4_E5B9
    value = (value ^ (value / 0x800_0000)) &* 0x94D0_49BB_1331_11EB
    return value ^ (value / 0x8000_0000)
  }

  /// Not `Int.random`, whose use of the generator may change with the version of Swift.
  package mutating func below(_ bound: Int) -> Int {
    Int(next() % UInt64(max(1, bound)))
  }
}
