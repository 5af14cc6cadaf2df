import Basics
import Foundation

/// Names a cache entry after its content. It tells edits apart, and is not cryptographic.
///
/// Saved progress and results folders hold fingerprints, so the function must not change.
package enum Fingerprint {
  package static func of(_ parts: [String]) -> String {
    of(Data(parts.map { "\($0.utf8.count):\($0)" }.joined().utf8))
  }

  /// Two multiply-and-fold lanes over eight bytes at a time, since `course` is usually unoptimised.
  package static func of(_ data: Data) -> String {
    var words = [UInt64](repeating: 0, count: data.count / 8 + 1)
    _ = words.withUnsafeMutableBytes { data.copyBytes(to: $0) }
    var first = UInt64(data.count)
    var second: UInt64 = 0x243F_6A88_85A3_08D3
    var index = 0
    while index < words.count {
      first = (first ^ words[index]) &* 0x9E37_79B9_7F4A_7C15
      first ^= first / 0x1_0000_0000
      second = (second &+ words[index] &+ first) &* 0xC2B2_AE3D_27D4_EB4F
      second ^= second / 0x2000_0000
      index += 1
    }
    return String(format: "%016llx%016llx", first, second)
  }
}

extension [SourceFile] {
  package var fingerprint: String { Fingerprint.of(flatMap { [$0.name, $0.text] }) }
}
