import Basics
import Foundation

/// A child process in a session of its own, with everything that it starts.
final class ProcessFamily: Sendable {
  private let leader = Locked<pid_t>(0)
  /// In every member's environment, which shows up one that has left the session.
  private let mark: String = "COURSE_FAMILY_" + UUID().uuidString.filter { $0 != "-" }
  private let adoptsOrphans: Bool
  private let isReaped = Locked(false)
  private let killAndForget = Locked<(@Sendable () -> Void)?>(nil)

  /// - Parameter descriptors: What the child gets as 0, 1, 2 and so on.
  init(_ command: Command, descriptors: [Int32]) throws {
    let name = command.arguments[0]
    guard let program = name.contains("/") ? name : Command.locate(name)?.path else {
      throw CourseError("Can't find '\(name)'. Install it, or add its folder to PATH.")
    }
    adoptsOrphans = command.adoptsOrphans
    var environment = command.isConfined ? [:] : ProcessInfo.processInfo.environment
    environment.merge(command.environment) { _, own in own }
    environment[mark] = "1"
    // So that an interruption can't overlook a child that is just being started.
    try Shutdown.postponed {
      leader.value = try Platform.spawn(
        program, command.arguments, environment: environment.map { "\($0.key)=\($0.value)" },
        in: command.folder, descriptors: descriptors)
      killAndForget.value = Shutdown.add(killAll)
    }
  }

  /// How the leader ended, if it has.
  func ending() -> Completion.Ending? {
    var status: Int32 = 0
    guard waitpid(leader.value, &status, WNOHANG) == leader.value else { return nil }
    isReaped.value = true
    let signal = status & 0x7F
    return signal == 0 ? .exited(status >> 8 & 0xFF) : .signalled(signal)
  }

  /// The members that still have the leader as an ancestor, where the system can list them.
  func descendants() -> [pid_t]? { Platform.tree(of: leader.value) }

  func members() -> [pid_t] {
    if adoptsOrphans, let tree = descendants() { return tree }
    let leader = leader.value
    return Platform.processes().filter { pid in
      getsid(pid) == leader || (pid > leader && Platform.environment(of: pid, contains: mark))
    }
  }

  /// After an interruption this never returns, so a killed check can't be taken for a crashed one.
  func end() {
    killAndForget.update { $0.take() }?()
    if !isReaped.value { waitpid(leader.value, nil, 0) }
  }

  /// Repeats until no new member is found, since one may fork while it is being killed.
  private func killAll() {
    var killed: Set<pid_t> = []
    while case let found = Set(members()).subtracting(killed), !found.isEmpty {
      for pid in found { kill(pid, SIGKILL) }
      killed.formUnion(found)
    }
  }
}
