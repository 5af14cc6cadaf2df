/// One experiment: what it sets up, and the code that settles it.
package struct Scene: Sendable {
  /// Something that not every machine has.
  package struct Requirement: Sendable {
    /// In words that follow "it needs".
    let name: String
    let isMet: @Sendable () throws -> Bool

    package init(_ name: String, isMet: @escaping @Sendable () throws -> Bool) {
      self.name = name
      self.isMet = isMet
    }
  }

  let title: String
  let setUp: String
  let requirement: Requirement?
  let play: @Sendable (Stage) throws -> Void

  /// The section of the lesson's `Questions.md` that has the same title says what the scene sets
  /// up, and what `--step` asks about it before `play` runs.
  /// - Parameters:
  ///   - setUp: Any part that the question is not about. It is printed after the prediction.
  ///   - requirement: Without it the scene is left out, and so is its question, which no run could
  ///     settle.
  package init(
    _ title: String, setUp: String = "", needs requirement: Requirement? = nil,
    play: @escaping @Sendable (Stage) throws -> Void
  ) {
    self.title = title
    self.setUp = setUp
    self.requirement = requirement
    self.play = play
  }
}
