/// What one strand did between two moments at which another could have taken over.
struct Transition {
  let strand: Int
  /// Which of the scheduler's `uses` it made, and which of its `offered` could have run instead.
  var uses: Range<Int>
  let options: Range<Int>
  /// Whether the strand before it could have gone on.
  let couldContinue: Bool
  /// How many resources had been used before it.
  let knownResources: Int
  /// Whether it comes after everything that went before, as the end of a wait for all does.
  var followsAll: Bool = false
  /// Whether it read or wrote a variable of the code under examination.
  var hasAccess: Bool = false
}
