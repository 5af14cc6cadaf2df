// A run keeps its own output, so that a report can show that of one schedule, and only once.

import Interleavings

public func print(_ items: Any..., separator: String = " ", terminator: String = "\n") {
  let text = items.map { "\($0)" }.joined(separator: separator)
  Run.ofThisThread?.print(text + terminator)
}

public func debugPrint(_ items: Any..., separator: String = " ", terminator: String = "\n") {
  let text = items.map { String(reflecting: $0) }.joined(separator: separator)
  Run.ofThisThread?.print(text + terminator)
}
