/// A run in which every read and write is a step of its own, with a picture of each moment at
/// which a thread was chosen.
package struct Recording: Codable, Equatable, Sendable {
  /// What keeps other code out while a thread is inside it.
  package enum Isolation: Codable, Equatable, Sendable {
    case actor
    case queue(label: String)
  }

  /// A thread or a task, as it stands at one moment.
  package struct Thread: Codable, Equatable, Sendable {
    package let id: Int
    package let name: String
    package let site: Site
    package var hasBegun: Bool = false
    package var canRun: Bool = false
    /// If it can run all the same, that is because its wait runs out.
    package var waitsFor: String?
    /// Where it took the locks that it holds.
    package var locks: [Site] = []
    package var isolation: Isolation?

    package init(id: Int, name: String, site: Site) {
      self.id = id
      self.name = name
      self.site = site
    }
  }

  /// How many of a recording's events and notes there had been, and how many bytes of output.
  package struct Counts: Codable, Equatable, Sendable {
    package let events: Int
    package let notes: Int
    package let outputBytes: Int

    package init(events: Int, notes: Int, outputBytes: Int) {
      self.events = events
      self.notes = notes
      self.outputBytes = outputBytes
    }
  }

  /// A stored property or a lock, in words.
  package struct Property: Codable, Equatable, Sendable {
    /// Empty if the object is itself the lock.
    package let name: String
    /// Nil for a lock that keeps nothing inside.
    package let value: String?
    /// The thread that holds it, if it is a lock.
    package let holder: String?

    package init(_ name: String, value: String?, holder: String? = nil) {
      self.name = name
      self.value = value
      self.holder = holder
    }
  }

  package struct Object: Codable, Equatable, Sendable {
    package let id: Int
    package var name: String
    package var properties: [Property] = []

    package init(id: Int, name: String) {
      self.id = id
      self.name = name
    }
  }

  package struct Frame: Codable, Equatable, Sendable {
    package let threads: [Thread]
    /// The id of the thread that went on from here.
    package let chosen: Int
    package let counts: Counts
    package let objects: [Object]

    package init(threads: [Thread], chosen: Int, counts: Counts, objects: [Object]) {
      self.objects = objects
      self.threads = threads
      self.chosen = chosen
      self.counts = counts
    }

    package subscript(id: Int) -> Thread? { threads.first { $0.id == id } }
  }

  package var frames: [Frame] = []
  package var events: [Event] = []
  package var notes: [String] = []
  package var output: String = ""
  /// As they are after the last frame.
  package var objects: [Object] = []
  /// What went wrong after the last frame.
  package var finding: Finding?
  /// Whether the run had steps before the first frame.
  package var skipsOpening: Bool = false
  /// Whether the run had more frames than are kept.
  package var isCut: Bool = false

  package init() {}

  /// The counts at its end.
  package var counts: Counts {
    Counts(events: events.count, notes: notes.count, outputBytes: output.utf8.count)
  }
}
