/// A line of somebody's source.
package struct Place: Codable, CustomStringConvertible, Hashable, Sendable {
  package let file: String
  package let line: Int

  package init(file: String, line: Int) {
    self.file = file
    self.line = line
  }

  package var fileName: String { String(file.split(separator: "/").last ?? "") }
  package var description: String { "\(fileName):\(line)" }
}

/// Where a step was taken, as far as a running program knows.
package struct Site: Codable, Hashable, Sendable {
  /// If the stand-in was told its caller's line.
  package var place: Place?
  /// Where in the program its callers are, innermost first.
  package var callers: [UInt]

  package init(place: Place? = nil, callers: [UInt] = []) {
    self.place = place
    self.callers = callers
  }
}

/// Something that a thread did.
public struct Step: Codable, Equatable, Sendable {
  package enum Kind: String, Codable, Sendable {
    case read, write
    /// It took a lock, perhaps after a wait.
    case lock
    /// It was still waiting when the run ended.
    case stuck
    /// It called an operation's `start()`.
    case start
    case other
  }

  /// How a schedule shows it, unless it is to blame.
  package enum Display: String, Codable, Sendable {
    /// By its text, which says more than its line does.
    case words
    /// By its line, or by its text if no step has a line.
    case line
    /// By its line, or not at all.
    case onlyLine
    case hidden
  }

  package let number: Int
  package let thread: String
  package let kind: Kind
  /// For people. No code reads it.
  package let text: String
  package let site: Site
  package let display: Display
  package var isCulprit: Bool = false

  package init(
    number: Int, thread: String, kind: Kind, text: String, site: Site, display: Display
  ) {
    self.number = number
    self.thread = thread
    self.kind = kind
    self.text = text
    self.site = site
    self.display = display
  }
}

/// Something for a timeline to show.
package struct Event: Codable, Equatable, Sendable {
  package let lane: String
  package let kind: Timeline.Kind
  /// How many steps had been taken by then.
  package let step: Int

  package init(lane: String, kind: Timeline.Kind, step: Int) {
    self.lane = lane
    self.kind = kind
    self.step = step
  }
}
