/// How much of an answer the explorer has examined. Where it falls short, nothing is held against
/// the student, and the verdict says so.
struct ExplorationSummary: Sendable {
  var schedules: Int = 0
  /// Why something was not explored, in words that follow "because".
  var gap: String?
  /// Whether the gap may be the machine's doing, so that the verdict must not be kept.
  var isInDoubt: Bool = false
  var wasKilled: Bool = false

  mutating func add(_ other: ExplorationSummary) {
    schedules += other.schedules
    gap = gap ?? other.gap
    isInDoubt = isInDoubt || other.isInDoubt
    wasKilled = wasKilled || other.wasKilled
  }
}
