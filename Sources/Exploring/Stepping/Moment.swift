import Basics
import Schedules

/// One position of a run, in words.
package struct Moment {
  package enum Ending {
    case failed(LocatedFinding)
    case passed
    case tooLong

    package var finding: LocatedFinding? {
      if case .failed(let finding) = self { finding } else { nil }
    }

    package var sentence: String {
      switch self {
      case .failed(let finding): "✗ \(finding.message)\(finding.place.map { " (\($0))" } ?? "")"
      case .passed: "✓ In this order, nothing went wrong."
      case .tooLong: "This run is too long to follow any further."
      }
    }
  }

  package struct Thread {
    let id: Int
    /// The key that runs it, which it keeps for as long as it lives. The tenth at once has none.
    package let key: Int?
    package let name: String
    package let canRun: Bool
    package let hasBegun: Bool
    /// Where it stands, or where it was sent from.
    package let line: SourceLine?
    package let state: String
  }

  package private(set) var threads: [Thread] = []
  /// What the queue believes of each operation.
  package let operations: [String]
  package let values: [Values]
  /// What the move that led here did.
  package private(set) var lastMove: String?
  /// What to keep in view while no thread is in the user's code.
  package let nearestLine: SourceLine?
  package let output: String
  package private(set) var ending: Ending?

  init(_ index: Int, of run: LocatedRecording, after previous: Int?) {
    let frame = run.frames.dropFirst(index).first
    let counts = frame?.counts ?? run.recording.counts
    operations = run.operationStates(after: counts.events)
    output = String(decoding: run.recording.output.utf8.prefix(counts.outputBytes), as: UTF8.self)
    if let previous {
      lastMove = run.move(from: previous, until: counts)
    } else if run.skipsOpening {
      lastMove = "The check has already begun. Its earlier steps are left out."
    }
    nearestLine = run.lineRun(near: index)
    let before = previous.map { run.frames[$0].objects } ?? []
    values = (frame?.objects ?? run.recording.objects).map { object in
      Values(object, before: before.first { $0.id == object.id })
    }
    guard let frame else {
      ending = run.isCut ? .tooLong : run.finding.map(Ending.failed) ?? .passed
      return
    }
    let keys = run.keys(at: index)
    threads = frame.threads.map { thread in
      Thread(
        id: thread.id, key: keys[thread.id], name: thread.name, canRun: thread.canRun,
        hasBegun: thread.hasBegun, line: run.line(of: thread, at: index),
        state: run.state(of: thread, at: index))
    }
  }
}

extension LocatedRecording {
  private func name(_ line: SourceLine) -> String {
    map.files.count > 1 ? "\(map.files[line.file].name):\(line.number)" : "line \(line.number)"
  }

  fileprivate func move(from index: Int, until counts: Recording.Counts) -> String? {
    let frame = frames[index]
    guard let mover = frame[frame.chosen] else { return nil }
    let lineless = line(at: mover.site) == nil ? "ran code that is not yours" : "went on"
    var deed = line(of: mover, at: index).map { "ran \(name($0))" } ?? lineless
    if !mover.hasBegun { deed = "began" }
    if mover.waitsFor != nil { deed = "waited until its time was up" }
    let notes = recording.notes[frame.counts.notes..<counts.notes].suffix(4)
    if !notes.isEmpty { deed += " (\(notes.joined(separator: "; ")))" }
    return "\"\(mover.name)\" \(deed)."
  }

  fileprivate func state(of thread: Recording.Thread, at index: Int) -> String {
    var parts = [position(of: thread, at: index)]
    if let subject = thread.waitsFor {
      parts.append("waits for \(subject)\(thread.canRun ? " (the time can run out)" : "")")
    }
    parts += thread.locks.compactMap(line).map { "holds the lock from \(name($0))" }
    switch thread.isolation {
    case .actor: parts.append("inside an actor")
    case .queue(let label): parts.append("on the queue \"\(label)\"")
    case nil:
      if line(at: thread.site) != line(of: thread, at: index) { parts.append("outside its actor") }
    }
    return parts.joined(separator: ", ")
  }

  private func position(of thread: Recording.Thread, at index: Int) -> String {
    let line = line(of: thread, at: index)
    guard thread.hasBegun else {
      return line.map { "not begun, sent from \(name($0))" } ?? "not begun"
    }
    if let line { return "at \(name(line))" }
    let last = lastLine(of: thread.id, upTo: index)
    return last.map { "paused after \(name($0))" } ?? "outside your code"
  }

  /// By thread.
  fileprivate func keys(at index: Int) -> [Int: Int] {
    var keys: [Int: Int] = [:]
    for frame in frames.prefix(index + 1).dropFirst(firstChoice(from: 0)) {
      for thread in frame.threads where keys[thread.id] == nil {
        // A task that is suspended keeps its key, unless there is no other.
        let unused = (1...9).first { !keys.values.contains($0) }
        let gone = keys.filter { frame[$0.key] == nil }.min { $0.key < $1.key }
        if unused == nil, let gone { keys[gone.key] = nil }
        keys[thread.id] = unused ?? gone?.value
      }
    }
    return keys
  }

  fileprivate func operationStates(after count: Int) -> [String] {
    let words: [Timeline.Kind: String] = [
      .started: "started", .cancelled: "cancelled", .finished: "finished",
    ]
    var states: [(lane: String, words: [String])] = []
    for event in recording.events.prefix(count) {
      guard let word = words[event.kind] else { continue }
      let earlier = states.firstIndex { $0.lane == event.lane }.map { states.remove(at: $0).words }
      states.append((event.lane, (earlier ?? []) + [word]))
    }
    return states.suffix(4).map { "\($0.lane): \($0.words.joined(separator: ", then "))" }
  }
}
