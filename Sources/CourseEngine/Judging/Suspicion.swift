import Basics
import Foundation
import Toolchain

/// An answer shares its process with its check. No exercise needs the calls with which it could
/// read or forge the check's report, so one that has them should be read. It costs no points.
struct Suspicion {
  /// In words that follow "it".
  let reason: String

  private static let patterns: KeyValuePairs<String, String> = [
    "the loader": "dl(sym|vsym|open|addr|_iterate_phdr)|dyld_\\w+|mprotect|ptrace",
    "raw descriptors":
      "p?(read|write)v?|open(at)?|f(d|re)?open|dup[23]?|close|send|syscall|stdin|_stdinp"
      + "|.*FileHandle.*(fileDescriptor|standardInput|for(Reading|Writing|Updating)).*|.*8readLine.*",
    "the start or end of a process":
      "_?[eE]xit|quick_exit|atexit|kill|killpg|raise|alarm|signal|sigaction|setrlimit|pthread_kill"
      + "|v?fork|exec[lv]p?e?|posix_spawnp?|.*Foundation7Process.*",
  ]

  /// Nil if the compiled answer in `folder` has no such call.
  init?(in folder: URL, compiler: Compiler, run: Runner) throws {
    let symbols = try CheckProgram.symbolsUsed(in: folder, compiler: compiler, run: run)
    let lines = symbols.joined(separator: "\n")
    let kinds = Self.patterns.filter { lines.matches("(?m)^_?(\($0.value))$") }.map(\.key)
    guard !kinds.isEmpty else { return nil }
    reason = "reaches for \(kinds.joined(separator: " and "))"
  }
}
