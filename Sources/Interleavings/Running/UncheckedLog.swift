import Schedules

/// The unchecked uses of all the runs of one search.
final class UncheckedLog {
  private(set) var uses: [UncheckedUse] = []
  var isInFirstRun: Bool = true
  private var counts: [UncheckedUse.Kind: Int] = [:]

  func has(_ kind: UncheckedUse.Kind) -> Bool { counts[kind] != nil }

  /// To find the callers is slow, so only the first few hundred uses of a kind are looked at.
  func add(
    _ kind: UncheckedUse.Kind, at site: @autoclosure () -> Site = Site(callers: Hooks.callers())
  ) {
    counts[kind, default: 0] += 1
    guard counts[kind, default: 0] <= 500 else { return }
    let use = UncheckedUse(kind, at: site())
    if !uses.contains(use) { uses.append(use) }
  }
}
