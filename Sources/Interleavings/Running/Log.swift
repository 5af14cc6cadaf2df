import Schedules

/// What a run has done, for people to read. Most runs only count their steps. One that has shown a
/// fault is repeated with a full log.
final class Log {
  /// What the log knows of one thread.
  struct Trail {
    /// Above zero while its steps are too small to be worth printing.
    var quietness: Int = 0
    /// Where it was started, if its own waits have no line.
    var origin: Site?
    /// If it waits for a lock that it holds itself: the step that took it.
    var stepToBlame: Int?
    /// For a recording: where it stands, what it is about to touch, and the locks that it holds.
    var position = Site()
    var access: (location: RaceDetector.Location, isWrite: Bool)?
    var locks: [(lock: Exclusion, site: Site)] = []
  }

  enum Detail {
    case counts
    /// Every step, of a run that is known to take this many.
    case steps(total: Int)
    /// The same, and the run stops at every read and write.
    case recording
  }

  let detail: Detail
  private(set) var count: Int = 0
  private(set) var steps: [Step] = []
  private(set) var events: [Event] = []
  private(set) var notes: [String] = []
  private(set) var output: String = ""
  /// Who ran after each moment at which a recording would stop.
  private(set) var smallSteps: [Int] = []
  /// How many small steps there had been at each rest before the first unusual choice.
  private(set) var rests: [Int] = []

  /// Whether the order of the steps is what a finding must explain, even the usual order.
  var showsUsualSteps: Bool = false

  init(_ detail: Detail) {
    self.detail = detail
  }

  var isRecording: Bool { if case .recording = detail { true } else { false } }
  private var onlyCounts: Bool { if case .counts = detail { true } else { false } }

  /// Of a very long run, only the beginning and the end are of any use.
  var keepsSteps: Bool {
    switch detail {
    case .counts: false
    case .steps(let total): count < 2_000 || (total - 200...total).contains(count)
    case .recording: count < 50_000
    }
  }

  func add(
    _ kind: Step.Kind, _ text: @autoclosure () -> String, in thread: VirtualThread,
    at site: @autoclosure () -> Site, display: Step.Display = .line
  ) {
    if keepsSteps {
      steps.append(
        Step(
          number: count, thread: thread.name, kind: kind, text: text(), site: site(),
          display: display))
    }
    count += 1
  }

  func addNote(_ text: @autoclosure () -> String) {
    if keepsSteps { notes.append(text()) }
  }

  func mark(_ kind: Timeline.Kind, in lane: @autoclosure () -> String) {
    guard !onlyCounts, events.count < 2_000 else { return }
    events.append(Event(lane: lane(), kind: kind, step: count))
  }

  /// Keeps the beginning of what the code prints.
  func print(_ text: String) {
    if output.utf8.count < 4_000 { output += text.prefix(4_000) }
  }

  func addSmallStep(of thread: VirtualThread) {
    if !onlyCounts { smallSteps.append(thread.index) }
  }

  func forgetSmallStep() { _ = smallSteps.popLast() }

  /// Drops the steps so far, which no schedule needs to show.
  func beginAfresh(keeping numbers: [Int]) {
    if !showsUsualSteps { steps.removeAll { !numbers.contains($0.number) } }
    if !onlyCounts { rests.append(smallSteps.count) }
  }
}
