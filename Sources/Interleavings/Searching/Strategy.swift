/// Decides which strand takes the next step, wherever more than one could.
protocol Strategy: AnyObject {
  /// - Parameter usual: What the scheduler would choose by itself.
  func choose(among options: [Strand], usual: Strand, in scheduler: Scheduler) -> Strand
}
