import Foundation

/// A line of somebody's source.
struct Place: CustomStringConvertible {
  let file: StaticString
  let line: UInt

  init(_ file: StaticString, _ line: UInt) {
    self.file = file
    self.line = line
  }

  var description: String { "\(URL(fileURLWithPath: "\(file)").lastPathComponent):\(line)" }
}

/// Something that a thread did.
struct Step {
  let thread: String
  let text: String
  let place: Place?
  var isMinor: Bool = false
  var isCulprit: Bool = false
  /// For a step that can't be given a `place`, the return addresses on its stack.
  var callers: [UInt] = []
}

/// Prints steps in the order they were taken, with one column for each thread.
///
/// ```
/// A                            │ B
/// ─────────────────────────────┼─────────────────────────────
/// 9: lock.withLock { count }   │
///                              │ 9: lock.withLock { count }
/// ```
struct ScheduleTable {
  /// Leaves room to indent the table in 80 columns.
  static let width: Int = 74

  private var rows: [(thread: String, text: String)] = []

  init(_ steps: [Step]) {
    let shown = steps.filter { step in
      step.isCulprit || !step.isMinor && !SourceLines.isSupport("\(step.place?.file ?? "")")
    }
    var sources = SourceLines(lookingUp: shown.flatMap(\.callers))
    let lines = shown.map { sources.line(of: $0) }
    let namesFiles = Set(lines.compactMap { $0?.file }).count > 1
    var previous: (thread: String, source: SourceLines.Line?)?
    for (step, source) in zip(shown, lines) {
      defer { previous = (step.thread, source) }
      guard let source else {
        // A read or a write says little without its line.
        if step.isCulprit || step.callers.isEmpty {
          rows.append((step.thread, (step.isCulprit ? "▶ " : "") + step.text))
        }
        continue
      }
      // One line of source often takes several steps, such as a lock and a write.
      let repeats = previous?.thread == step.thread && previous?.source == source
      if repeats, !step.isCulprit { continue }
      if repeats, rows.last?.text.hasPrefix("▶") == false { rows.removeLast() }
      let code = "\(namesFiles ? "\(source.file):" : "")\(source.number): \(source.text)"
      rows.append((step.thread, step.isCulprit ? "▶ \(step.text) at \(code)" : code))
    }
  }

  var lines: [String] {
    var threads: [String] = []
    for row in rows where !threads.contains(row.thread) { threads.append(row.thread) }
    guard !threads.isEmpty else { return [] }
    let width = max(8, (Self.width + 3) / threads.count - 3)

    func draw(_ cells: [String]) -> [String] {
      let parts = cells.map { $0.wrapped(to: width, hangingBy: 2) }
      return (0..<parts.map(\.count).reduce(1, max)).map { index in
        let texts = parts.map { index < $0.count ? $0[index] : "" }
        let padded = texts.dropLast().map { $0 + String(repeating: " ", count: width - $0.count) }
        let line = (padded + texts.suffix(1)).joined(separator: " │ ")
        return line.hasSuffix(" ") ? String(line.dropLast()) : line
      }
    }

    let rule = threads.map { _ in String(repeating: "─", count: width) }.joined(separator: "─┼─")
    return draw(threads) + [rule]
      + rows.flatMap { row in draw(threads.map { $0 == row.thread ? row.text : "" }) }
  }
}

extension String {
  /// Breaks at spaces, or failing that after punctuation. Control characters become spaces, so
  /// that somebody's source or message can't drive the terminal.
  public func wrapped(to width: Int, hangingBy indent: Int = 0) -> [String] {
    let harmless = unicodeScalars.map {
      $0.properties.generalCategory == .control || $0.properties.isBidiControl ? " " : $0
    }
    var rest = Array(String(String.UnicodeScalarView(harmless)))[...]
    var lines: [String] = []
    while !rest.isEmpty {
      let margin = lines.isEmpty ? 0 : indent
      let room = width - margin
      var end = rest.endIndex
      if rest.count > room {
        let space = rest.prefix(room + 1).dropFirst(room / 3).lastIndex(of: " ")
        let mark = rest.prefix(room).dropFirst(room / 3).lastIndex { "(.,/".contains($0) }
        end = space ?? mark.map { $0 + 1 } ?? rest.startIndex + room
      }
      lines.append(String(repeating: " ", count: margin) + String(rest[..<end]))
      rest = rest[end...].drop { $0 == " " }
    }
    return lines
  }
}
