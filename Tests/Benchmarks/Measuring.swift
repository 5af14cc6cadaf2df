import Foundation

func seconds(_ body: () throws -> Void) rethrows -> Double {
  try ContinuousClock().measure(body) / .seconds(1)
}

func median(_ values: [Double]) -> Double {
  let sorted = values.sorted()
  return (sorted[(sorted.count - 1) / 2] + sorted[sorted.count / 2]) / 2
}

/// The median of each side, measured in turns so that a change in load falls on both alike.
func inTurns(_ rounds: Int, _ ours: () throws -> Double, _ theirs: () throws -> Double) rethrows
  -> (ours: Double, theirs: Double)
{
  let pairs = try (0..<rounds).map { _ in (try ours(), try theirs()) }
  return (median(pairs.map(\.0)), median(pairs.map(\.1)))
}

func row(_ what: String, _ ours: String) {
  print("| \(what) | \(ours) | | | |")
  fflush(nil)
}

func row(
  _ what: String, against: String, _ pair: (ours: Double, theirs: Double),
  format: (Double) -> String = duration
) {
  let ratio = pair.ours / pair.theirs
  let words = ratio < 0.1 ? "1/\(Int(1 / ratio))" : String(format: "%.2f", ratio)
  print("| \(what) | \(format(pair.ours)) | \(against) | \(format(pair.theirs)) | \(words) |")
  fflush(nil)
}

func duration(_ seconds: Double) -> String {
  switch seconds {
  case ..<0.001: String(format: "%.1f µs", seconds * 1e6)
  case ..<0.2: String(format: "%.0f ms", seconds * 1e3)
  case ..<10: String(format: "%.2f s", seconds)
  default: String(format: "%.0f s", seconds)
  }
}
