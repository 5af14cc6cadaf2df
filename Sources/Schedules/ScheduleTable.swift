import Basics
import Foundation

/// Prints steps in the order in which they were taken, with one column for each thread.
///
/// ```
/// A                            │ B
/// ─────────────────────────────┼─────────────────────────────
/// 9: lock.withLock { count }   │
///                              │ 9: lock.withLock { count }
/// ```
package struct ScheduleTable {
  /// Leaves room to indent the table in 80 columns.
  package static let width: Int = 74

  private var rows: [(thread: String, text: String)] = []

  /// - Parameters:
  ///   - place: Returns the line of the reader's own that a site stands for, if there is one.
  ///   - quote: Returns the source at such a place.
  package init(_ steps: [Step], place: (Site) -> Place?, quote: (Place) -> String) {
    let placed = steps.map { (step: $0, place: $0.display == .words ? nil : place($0.site)) }
    // Other people's code is left out. With no lines at all, the steps are told in words.
    let hasLines = placed.contains { $0.place != nil || $0.step.display == .words }
    let namesFiles = Set(placed.compactMap(\.place?.file)).count > 1
    var previous: (step: Step, place: Place)?
    for (step, place) in placed {
      let words = step.isCulprit ? "▶ \(step.text)" : step.text
      guard let place else {
        if step.isCulprit || step.display == .words || step.display == .line && !hasLines {
          rows.append((step.thread, words))
          previous = nil
        }
        continue
      }
      // One line of source often takes several steps, such as a lock and a write.
      let repeats = previous?.step.thread == step.thread && previous?.place == place
      if repeats, !step.isCulprit { continue }
      if repeats, previous?.step.isCulprit == false { rows.removeLast() }
      previous = (step, place)
      let code = "\(namesFiles ? place.description : "\(place.line)"): \(quote(place).trimmed)"
      rows.append((step.thread, step.isCulprit ? "\(words) at \(code)" : code))
    }
  }

  /// For a scenario that ran in this process, whose source files are where it was compiled.
  package init(of steps: [Step]) {
    self.init(steps, place: \.place) { place in
      let source = try? SourceFile(URL(fileURLWithPath: place.file))
      return source?.text.lines.dropFirst(place.line - 1).first ?? "…"
    }
  }

  package var lines: [String] {
    var threads: [String] = []
    for row in rows where !threads.contains(row.thread) { threads.append(row.thread) }
    guard !threads.isEmpty else { return [] }
    guard threads.count <= 3 else { return list }
    let width = (Self.width + 3) / threads.count - 3

    func draw(_ cells: [String]) -> [String] {
      let columns = cells.map { Self.plain($0).wrapped(to: width, hangingBy: 2) }
      let height = columns.map(\.count).reduce(1, max)
      return (0..<height).map { index in
        let texts = columns.map { $0.dropFirst(index).first ?? "" }
        let padded = texts.map { $0 + String.spaces(width - $0.count) }
        return padded.joined(separator: " │ ").replacing(pattern: " +$", with: "")
      }
    }

    let rule = threads.map { _ in String(repeating: "─", count: width) }.joined(separator: "─┼─")
    let body = rows.flatMap { row in draw(threads.map { $0 == row.thread ? row.text : "" }) }
    return draw(threads) + [rule] + body
  }

  /// For more threads than there is room for: each turn stands under its thread's name.
  private var list: [String] {
    rows.indices.flatMap { index -> [String] in
      let isNewTurn = index == 0 || rows[index - 1].thread != rows[index].thread
      let text = Self.plain(rows[index].text).wrapped(to: Self.width - 2, hangingBy: 2)
      return (isNewTurn ? [Self.plain(rows[index].thread)] : []) + text.map { "│ \($0)" }
    }
  }

  private static func plain(_ text: String) -> String {
    Terminal.harmless(text).replacing(pattern: "[\t\n]", with: " ")
  }
}
