import Basics
import Foundation

/// Single key presses. The terminal is put back as it was, however the process ends.
final class Keyboard: Sendable {
  /// Whether `q` ends the process, even in the middle of a run, or is a key like any other.
  let quitsAtOnce: Locked<Bool>
  private let hasEnded = Locked(false)
  private let pressed = Locked<[Character]>([])
  private let available = DispatchSemaphore(value: 0)

  private let mayListen = DispatchSemaphore(value: 0)

  init(quitsAtOnce: Bool) {
    self.quitsAtOnce = Locked(quitsAtOnce)
    var original = termios()
    if tcgetattr(STDIN_FILENO, &original) == 0 {
      var unbuffered = original
      unbuffered.c_lflag &= ~tcflag_t(ICANON | ECHO)
      Shutdown.add { [original] in Self.apply(original) }
      Self.apply(unbuffered)
      // After Ctrl-Z and `fg`, the shell has put its own settings back.
      let source = DispatchSource.makeSignalSource(signal: SIGCONT)
      source.setEventHandler { @Sendable [unbuffered] in Self.apply(unbuffered) }
      source.resume()
      _ = Unmanaged.passRetained(source as AnyObject)
    }
    Thread.detachNewThread { self.listen() }
  }

  func next(waiting time: DispatchTimeInterval) -> Character? {
    available.wait(timeout: .now() + time) == .success ? pressed.update { $0.removeFirst() } : nil
  }

  /// Waits for a key. Nil at the end of the input.
  func next() -> Character? {
    while true {
      let wasLast = hasEnded.value
      if let key = next(waiting: .milliseconds(50)) { return key }
      if wasLast { return nil }
    }
  }

  func resume() { mayListen.signal() }

  /// Runs a program in the terminal, and returns its exit status. `Process` would put it in a group
  /// of its own, which may not read the terminal.
  func lendTerminal(to arguments: [String]) throws -> Int32 {
    var own = termios()
    let isTerminal = tcgetattr(STDIN_FILENO, &own) == 0
    var usual = own
    usual.c_lflag |= tcflag_t(ICANON | ECHO)
    if isTerminal { Self.apply(usual) }
    defer { if isTerminal { Self.apply(own) } }
    let variables = ProcessInfo.processInfo.environment.map { "\($0)=\($1)" }
    let (words, environment) = (arguments.map { strdup($0) }, variables.map { strdup($0) })
    defer { for word in words + environment { free(word) } }
    var child: pid_t = 0
    guard posix_spawn(&child, arguments[0], nil, nil, words + [nil], environment + [nil]) == 0
    else {
      throw CourseError("\(arguments[0]) could not be started.")
    }
    var status: Int32 = 0
    while waitpid(child, &status, 0) < 0, errno == EINTR {}
    return status
  }

  /// On a thread of its own, so that `q` and Ctrl-D work in the middle of a run.
  private func listen() {
    var byte: UInt8 = 0
    while true {
      let count = read(STDIN_FILENO, &byte, 1)
      if count < 0 && errno == EINTR { continue }
      guard count == 1 else {
        hasEnded.value = true
        return
      }
      let key = Character(Character(Unicode.Scalar(byte)).lowercased())
      if key == "q" && quitsAtOnce.value || byte == 4 { Shutdown.exit(status: 0) }
      // An `s` opens the stepper, and a `q` after it is the stepper's.
      if key == "s" { quitsAtOnce.value = false }
      pressed.update { $0.append(key) }
      // In `watch`, an `e` opens an editor, which must get the keys until `resume()`.
      let isLending = key == "e" && quitsAtOnce.value
      available.signal()
      if isLending { mayListen.wait() }
    }
  }

  private static func apply(_ settings: termios) {
    var settings = settings
    tcsetattr(STDIN_FILENO, TCSANOW, &settings)
  }
}
