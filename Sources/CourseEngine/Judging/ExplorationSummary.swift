/// How much of an answer the explorer has examined.
struct ExplorationSummary: Sendable {
  var schedules: Int = 0
  /// Why something was not explored, in words that follow "because".
  var gap: String?
  /// Whether the gap may be the machine's doing, so that the verdict must not be kept.
  var isInDoubt: Bool = false
  var wasKilled: Bool = false
  /// The titles of the checks that passed only on real threads, on a machine that can explore.
  var withheld: Set<String> = []
  /// The titles of those in which the explorer met nothing wrong, not even by the way.
  var spotless: Set<String> = []

  mutating func add(_ other: ExplorationSummary) {
    schedules += other.schedules
    gap = gap ?? other.gap
    isInDoubt = isInDoubt || other.isInDoubt
    wasKilled = wasKilled || other.wasKilled
  }
}
