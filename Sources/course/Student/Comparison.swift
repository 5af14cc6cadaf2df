import Basics

/// A student's file and the reference, with their common lines lined up.
struct Comparison {
  private var rows: [(yours: String?, reference: String?)] = []

  init(yours: String, reference: String) {
    var left = yours.trimmed.lines[...]
    var right = reference.trimmed.lines[...]
    var removed: Set<Int> = []
    var inserted: Set<Int> = []
    for change in right.difference(from: left) {
      switch change {
      case .remove(let offset, _, _): removed.insert(offset)
      case .insert(let offset, _, _): inserted.insert(offset)
      }
    }
    while !left.isEmpty || !right.isEmpty {
      let isRemoved = removed.contains(left.startIndex)
      let isInserted = inserted.contains(right.startIndex)
      let yourLine = isRemoved || !isInserted ? left.popFirst() : nil
      let referenceLine = isInserted || !isRemoved ? right.popFirst() : nil
      rows.append((yourLine, referenceLine))
    }
  }

  /// Two columns if they fit without breaking many lines, and otherwise one.
  var text: String {
    // Unlike prose, code uses the whole width of the terminal.
    guard let width = Terminal.columns, width >= 140 else { return unified }
    let half = (width - 3) / 2
    var text = ""
    for (yours, reference) in [("Yours", "The reference")] + rows {
      let left = yours ?? ""
      let right = reference ?? ""
      let bar = yours == reference ? "│" : "┃"
      for start in stride(from: 0, to: max(1, left.count, right.count), by: half) {
        let cell = left.dropFirst(start).prefix(half)
        text +=
          "\(cell)\(String.spaces(half - cell.count)) \(bar) \(right.dropFirst(start).prefix(half))\n"
      }
    }
    return text
  }

  private var unified: String {
    var text = "- only in yours, + only in the reference\n\n"
    var additions = ""
    for (yours, reference) in rows {
      if yours == reference {
        text += "\(additions)  \(yours ?? "")\n"
        additions = ""
      } else {
        if let yours { text += "- \(yours)\n" }
        if let reference { additions += "+ \(reference)\n" }
      }
    }
    return text + additions
  }
}
