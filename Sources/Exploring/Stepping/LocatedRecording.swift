import Schedules

/// A recording, with the user's line at which each thread stands.
struct LocatedRecording: Sendable {
  let recording: Recording
  let finding: LocatedFinding?
  let map: SourceMap
  /// Most threads stand still from one frame to the next, so each site is looked up once.
  private let lines: [Site: SourceLine]

  init(_ recording: Recording, map: SourceMap) {
    self.recording = recording
    self.map = map
    finding = recording.finding.map { LocatedFinding($0, map: map) }
    let sites = Set(recording.frames.flatMap(\.threads).flatMap { [$0.site] + $0.locks })
    lines = sites.reduce(into: [:]) { lines, site in lines[site] = map.line(of: site) }
  }

  var frames: [Recording.Frame] { recording.frames }

  var isCut: Bool { recording.isCut }
  var skipsOpening: Bool { recording.skipsOpening }

  /// How often a thread goes on from one of the user's lines.
  var usersStepCount: Int { frames.indices.count { lineRun(at: $0) != nil } }
  var showsUsersCode: Bool { usersStepCount > 0 }

  /// How many moves it takes to follow it to its end.
  var moveCount: Int {
    let starts = sequence(first: firstChoice(from: 0), next: endOfMove)
    return starts.prefix { $0 < frames.count }.count
  }

  /// The user's line that ran last before a frame, or else the one that will run first.
  func lineRun(near index: Int) -> SourceLine? {
    let last = frames.indices.prefix(index).last { lineRun(at: $0) != nil }
    let nearest = last ?? frames.indices.first { lineRun(at: $0) != nil }
    return nearest.flatMap(lineRun(at:))
  }

  private func lineRun(at index: Int) -> SourceLine? {
    guard let mover = frames[index][frames[index].chosen], mover.hasBegun else { return nil }
    return line(at: mover.site)
  }

  func line(at site: Site) -> SourceLine? { lines[site] }

  /// Where a thread stands in a frame. A task that is leaving an actor at an `await` is on no line:
  /// the line tables still give the one that it ran last, which it won't run again.
  func line(of thread: Recording.Thread, at index: Int) -> SourceLine? {
    guard let line = line(at: thread.site), thread.isolation != .actor else {
      return line(at: thread.site)
    }
    let past = frames[..<index].reversed().lazy.compactMap { $0[thread.id] }
    let here = past.prefix { $0.hasBegun && self.line(at: $0.site) == line }
    return here.contains { $0.isolation == .actor } ? nil : line
  }

  /// The last of the user's lines at which a thread has stood, up to a frame.
  func lastLine(of id: Int, upTo index: Int) -> SourceLine? {
    let past = frames[...index].reversed().lazy.compactMap { $0[id] }
    return past.filter(\.hasBegun).compactMap { line(at: $0.site) }.first
  }

  /// The threads that were chosen before a frame.
  func choices(before index: Int) -> [Int] { frames.prefix(index).map(\.chosen) }

  /// The frame at which a move that begins at `start` ends. Its thread has then come to another of
  /// the user's lines, has stopped or has left its actor, and whatever had to follow unseen has
  /// followed.
  func endOfMove(from start: Int) -> Int {
    let mover = frames[start].chosen
    let before = frames[start][mover]
    let firstLine = before.flatMap { $0.hasBegun ? line(at: $0.site) : nil }
    let stop = frames.indices.dropFirst(start + 1).first { index in
      guard frames[index].chosen == mover, let now = frames[index][mover] else { return true }
      let hasLeftActor = before?.isolation == .actor && now.isolation != .actor
      let isAtNewLine = line(at: now.site).map { $0 != firstLine } ?? false
      return now.waitsFor != nil || hasLeftActor || isAtNewLine
    }
    return firstChoice(from: stop ?? frames.count)
  }

  /// Whether it goes on from a frame just as it would if a player chose that thread there.
  func hasWholeMove(of id: Int, from start: Int) -> Bool {
    guard frames[start].chosen == id else { return false }
    let move = frames[start...].prefix(endOfMove(from: start) - start + 1)
    return move.first { $0.chosen != id }?[id]?.canRun != true
  }

  /// Passes over the frames in which only one thread can run, and not on a line of the user's.
  func firstChoice(from start: Int) -> Int {
    let choice = frames.indices.dropFirst(start).first { index in
      let able = frames[index].threads.filter(\.canRun)
      return able.count > 1 || able.contains { $0.hasBegun && line(at: $0.site) != nil }
    }
    return choice ?? frames.count
  }
}
