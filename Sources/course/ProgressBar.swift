import Basics
import Foundation

/// Shows that the support code is being built. Without a screen it is one sentence.
enum ProgressBar {
  private static let title: String = "Building the support code. Each part is built only once."
  private static let wipe: String = "\r\u{1B}[K"
  private static let hasSpoken = Locked(false)
  /// What is on the screen's last line.
  private static let shown = Locked("")

  /// - Parameter share: From 0 to 1. At 1 the bar goes away.
  @Sendable static func show(_ share: Double) {
    guard Terminal.isScreen, isatty(STDERR_FILENO) == 1 else {
      return hasSpoken.update { hasSpoken in
        if !hasSpoken { Console.progress(title) }
        hasSpoken = true
      }
    }
    let filled = Int(share * 20)
    let bar = String(repeating: "█", count: filled) + String(repeating: "░", count: 20 - filled)
    shown.update { line in
      line = share < 1 ? String("\(bar) \(title)".prefix(Terminal.standard.width - 1)) : ""
      Terminal.write(wipe + line, to: .standardError)
    }
  }

  /// Keeps the bar below whatever `write` prints.
  static func makeRoom(for write: () -> Void) {
    shown.update { line in
      if !line.isEmpty { Terminal.write(wipe, to: .standardError) }
      write()
      if !line.isEmpty { Terminal.write(line, to: .standardError) }
    }
  }

  /// For when the program is interrupted.
  @Sendable static func remove() {
    if !shown.value.isEmpty { show(1) }
  }
}
