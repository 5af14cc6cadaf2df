import Foundation

extension Command {
  /// Runs the command within its limits. Nothing that it started is left when this returns.
  ///
  /// Foundation's `Process` won't do: it signals one process only, lets children inherit blocked
  /// signals, and waits for grandchildren that hold its pipes.
  package func run() throws -> Completion {
    let (input, output, report) = (try Channel(), try Channel(), try Channel())
    _ = write(input.writing, self.input, self.input.utf8.count)
    input.closeWriting()
    let family = try ProcessFamily(
      self, descriptors: [input.reading, output.writing, output.writing, report.writing])
    output.closeWriting()
    report.closeWriting()

    var (ticks, lastTick) = (0, ContinuousClock.now)
    var ending: Completion.Ending?
    while ending == nil {
      Channel.drain([output, report], waiting: 25)
      ending = family.ending()
      if output.bytes.count + report.bytes.count > limits.outputBytes { ending = .tooMuchOutput }
      // Counted, not read from a clock, so that time spent suspended is not held against anyone.
      guard ending == nil, lastTick.duration(to: .now) >= .milliseconds(50) else { continue }
      (ticks, lastTick) = (ticks + 1, .now)
      // Looking through every process is slow, so those that ran away are counted less often.
      let members = (ticks % 10 == 0 ? nil : family.descendants()) ?? family.members()
      if ticks > limits.seconds * 20 { ending = .outOfTime }
      if members.count > limits.processes { ending = .tooManyProcesses }
      if members.map(Platform.memory).reduce(0, +) > limits.megabytes << 20 {
        ending = .outOfMemory
      }
      if let most = limits.folderMegabytes, ticks % 5 == 0, folder.holdsMore(than: most << 20) {
        ending = .outOfSpace
      }
    }
    family.end()
    while output.bytes.count + report.bytes.count <= limits.outputBytes,
      Channel.drain([output, report], waiting: 0)
    {}
    return Completion(ending: ending ?? .outOfTime, output: output.text, report: report.text)
  }

  /// Runs a command that must succeed, and returns its output.
  @discardableResult
  package func output() throws -> String {
    let completion = try run()
    guard completion.succeeded else {
      throw CourseError(
        "\(arguments[0]) failed (\(completion.ending)):\n\(completion.output.suffix(3000))")
    }
    return completion.output
  }
}

extension URL {
  /// Counts a block for every entry, so that a flood of empty files is noticed too.
  fileprivate func holdsMore(than bytes: Int) -> Bool {
    var (total, status) = (0, stat())
    let entries = FileManager.default.enumerator(atPath: path)
    while total <= bytes, let entry = entries?.nextObject() as? String {
      if lstat("\(path)/\(entry)", &status) == 0 { total += 4096 + Int(status.st_blocks) * 512 }
    }
    return total > bytes
  }
}

/// A pipe, and what has been read from it.
private final class Channel {
  let reading: Int32
  private(set) var writing: Int32
  private(set) var bytes: [UInt8] = []
  private var hasEnded: Bool = false

  init() throws {
    var ends: [Int32] = [0, 0]
    // Moved above the descriptors that a child is given, and kept from every other child.
    (reading, writing) = try ProcessFamily.withoutSpawning {
      guard pipe(&ends) == 0 else { throw CourseError("Can't open a pipe: too many open files.") }
      defer { for end in ends { close(end) } }
      return (fcntl(ends[0], F_DUPFD_CLOEXEC, 10), fcntl(ends[1], F_DUPFD_CLOEXEC, 10))
    }
  }

  deinit {
    close(reading)
    closeWriting()
  }

  var text: String { String(decoding: bytes, as: UTF8.self) }

  func closeWriting() {
    if writing >= 0 { close(writing) }
    writing = -1
  }

  /// Reads what is there, and returns whether there was anything.
  @discardableResult
  static func drain(_ channels: [Channel], waiting milliseconds: Int32) -> Bool {
    let open = channels.filter { !$0.hasEnded }
    var watched = open.map { pollfd(fd: $0.reading, events: Int16(POLLIN), revents: 0) }
    // With both pipes closed, the process is about to exit.
    guard poll(&watched, nfds_t(open.count), open.isEmpty ? min(1, milliseconds) : milliseconds) > 0
    else { return false }
    var buffer = [UInt8](repeating: 0, count: 65_536)
    for (channel, state) in zip(open, watched) where state.revents != 0 {
      let count = read(channel.reading, &buffer, 65_536)
      if count > 0 { channel.bytes += buffer[..<count] }
      channel.hasEnded = count == 0 || (count < 0 && errno != EINTR)
    }
    return true
  }
}
