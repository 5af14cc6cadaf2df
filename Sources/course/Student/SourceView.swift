import Basics
import Exploring
import Foundation

/// The user's code, with a mark at each line that a thread is about to run.
struct SourceView {
  private struct Line {
    let file: Int
    let number: Int
    let code: String
    /// How many lines away the nearest thread stands.
    let distance: Int
  }

  private let moment: Moment
  private let files: [SourceFile]
  private var all: [Line] = []

  init(_ moment: Moment, of files: [SourceFile]) {
    self.moment = moment
    self.files = files
    var places = moment.threads.compactMap(\.line)
    if case .failed(let finding) = moment.ending, let line = finding.line { places.append(line) }
    if !moment.threads.contains(where: { $0.hasBegun && $0.line != nil }),
      let line = moment.nearestLine
    {
      places.append(line)
    }
    for (index, file) in files.enumerated() {
      let numbers = places.filter { $0.file == index }.map(\.number)
      guard files.count == 1 || !numbers.isEmpty else { continue }
      for (number, code) in zip(1..., file.shownLines) where !code.matches(#"^\s*(import .*)?$"#) {
        let distance = numbers.map { abs($0 - number) }.min() ?? number
        all.append(Line(file: index, number: number, code: code, distance: distance))
      }
    }
  }

  /// As many lines as fit, of those that are nearest to a thread.
  func lines(fitting room: Int) -> [String] {
    var best = draw(all.filter { $0.distance == 0 })
    for reach in Set(all.map(\.distance)).sorted() {
      let wider = draw(all.filter { $0.distance <= reach })
      guard wider.count <= room else { break }
      best = wider
    }
    return best
  }

  private func draw(_ lines: [Line]) -> [String] {
    let terminal = Terminal.standard
    return lines.indices.flatMap { index -> [String] in
      let line = lines[index]
      let keys = keys(at: line)
      let margin = String((keys.isEmpty ? "" : "\(keys)▶").suffix(5))
      let head = String.spaces(5 - margin.count) + margin + String(format: "%3d ", line.number)
      let (whole, width) = (head + Terminal.harmless(line.code), Terminal.columns ?? 200)
      let row = whole.count > width ? whole.prefix(width - 1) + "…" : whole
      let isNewFile = files.count > 1 && (index == 0 || lines[index - 1].file != line.file)
      let name =
        isNewFile ? [terminal.styled(Terminal.harmless(files[line.file].name), .faint)] : []
      return name + [keys.isEmpty ? row : terminal.styled(row, .yellow)]
    }
  }

  /// The keys of the threads that are about to run a line, as in "1,3".
  private func keys(at line: Line) -> String {
    let here = moment.threads.filter {
      $0.line?.file == line.file && $0.line?.number == line.number
    }
    return here.filter(\.hasBegun).compactMap(\.key).map(String.init).joined(separator: ",")
  }
}
