import Basics
import Foundation

/// The events of a scene. Times are milliseconds since the first of them.
package struct Timeline: Sendable {
  /// Something that happens at one moment.
  package enum Kind: String, Codable, Sendable {
    /// The queue has started the operation, or has been told that it finished.
    case started, finished
    /// The work has begun; or has ended with a result, or without one.
    case workBegan, result, failure
    /// The work has stopped for now, as a thread does when another takes over.
    case workPaused
    /// `cancel()` was called.
    case cancelled
    /// A thread is blocked, or is no longer blocked.
    case parked, resumed
  }

  package struct Event: Sendable {
    let kind: Kind
    let time: Double

    package init(kind: Kind, time: Double) {
      self.kind = kind
      self.time = time
    }
  }

  /// Something that lasts from one event to another.
  package enum Activity: CaseIterable, Sendable {
    /// The work really runs; the queue thinks that the operation runs; a thread is blocked.
    case working, onQueue, parked

    func spans(in events: [Event]) -> [Span] {
      let bounds: (opening: Kind, closing: [Kind]) =
        switch self {
        case .working: (.workBegan, [.result, .failure, .workPaused])
        case .onQueue: (.started, [.finished])
        case .parked: (.parked, [.resumed])
        }
      return events.enumerated().compactMap { index, start in
        guard start.kind == bounds.opening else { return nil }
        let end = events[index...].first { event in bounds.closing.contains(event.kind) }
        return start.time...max(start.time, end?.time ?? .infinity)
      }
    }
  }

  /// The end is infinite if the activity never ended.
  typealias Span = ClosedRange<Double>

  let lanes: [(name: String, events: [Event])]
  /// How many milliseconds the picture shows.
  let length: Double
  /// Whether its times are measured. If not, they only give the order of the events.
  private(set) var isMeasured: Bool = true

  package init(
    lanes: [(name: String, events: [Event])],
    now: TimeInterval = ProcessInfo.processInfo.systemUptime
  ) {
    let origin = lanes.flatMap(\.events).map(\.time).min() ?? now
    self.lanes = lanes.map { name, events in
      (name, events.map { event in Event(kind: event.kind, time: (event.time - origin) * 1000) })
    }
    length = max(1, (now - origin) * 1000)
  }

  /// For a run of the explorer, in which no time passes. The lanes come in order of appearance.
  package init(inOrder events: [(lane: String, kind: Kind)]) {
    var lanes: [(name: String, events: [Event])] = []
    for (time, event) in events.enumerated() {
      let index = lanes.firstIndex { $0.name == event.lane } ?? lanes.count
      if index == lanes.count { lanes.append((event.lane, [])) }
      lanes[index].events.append(Event(kind: event.kind, time: Double(time)))
    }
    self.lanes = lanes
    length = Double(max(1, events.count))
    isMeasured = false
  }

  /// When `kind` first happened in a lane. If it never did, infinity, so that comparisons hold.
  package func time(_ kind: Kind, _ lane: String) -> Double {
    let events = lanes.first { $0.name == lane }?.events
    return events?.times(of: kind).first ?? .infinity
  }

  /// When `kind` last happened in any lane, or infinity.
  package func last(_ kind: Kind) -> Double {
    lanes.flatMap(\.events).times(of: kind).max() ?? .infinity
  }

  /// How often `kind` happened, in all lanes together.
  package func count(_ kind: Kind) -> Int { lanes.flatMap(\.events).times(of: kind).count }

  /// The most that went on at once, among the lanes whose names begin with `prefix`.
  package func peak(_ activity: Activity, prefix: String = "") -> Int {
    let chosen = lanes.filter { $0.name.hasPrefix(prefix) }
    let spans = chosen.map(\.events).flatMap(activity.spans)
    return spans.map { span in spans.count { other in other.contains(span.lowerBound) } }.max() ?? 0
  }

  /// The time spent on `activity`, added up over all lanes.
  package func total(_ activity: Activity) -> Double {
    let spans = lanes.map(\.events).flatMap(activity.spans)
    return spans.reduce(0) { sum, span in sum + min(span.upperBound, length) - span.lowerBound }
  }

  /// Round times to label the axis with, at most `count` of them.
  func ticks(atMost count: Int) -> [Int] {
    guard isMeasured else { return [] }
    let steps = [1, 10, 100, 1000, 10_000, 100_000].flatMap { unit in [unit, unit * 2, unit * 5] }
    let step = steps.first { step in length / Double(step) < Double(count) } ?? Int(length)
    return Array(stride(from: 0, through: Int(length), by: step))
  }
}

extension [Timeline.Event] {
  func times(of kind: Timeline.Kind) -> [Double] { filter { $0.kind == kind }.map(\.time) }
  package func has(_ kind: Timeline.Kind) -> Bool { contains { $0.kind == kind } }
}

/// A measured time for a sentence, such as "0.25 ms", "200 ms" or "never".
package func ms(_ milliseconds: Double) -> String {
  guard milliseconds.isFinite else { return "never" }
  return milliseconds < 1
    ? String(format: "%.2f ms", milliseconds) : "\(Int(milliseconds.rounded())) ms"
}
