import Foundation

/// A model of a task, side by side with an answer. A subclass says what can happen, and what the
/// task then requires. `inStories` plays many stories with it.
///
/// Stories run only under the explorer, where one thread runs at a time. So a model needs no locks.
///
/// `Rule` has a case for each check, in the order in which a student makes them pass.
open class Story<Rule: CaseIterable & Equatable>: @unchecked Sendable {
  /// Something that can happen in a story.
  public struct Move {
    let rule: Rule?
    let isPossible: Bool
    let weight: Int
    let perform: () throws -> Void

    /// - Parameters:
    ///   - rule: The first check whose stories have this move. By default they all do.
    ///   - weight: How much more often than others it is chosen.
    public init(
      _ rule: Rule? = nil, if isPossible: Bool = true, weight: Int = 1,
      _ perform: @escaping () throws -> Void
    ) {
      self.rule = rule
      self.isPossible = isPossible
      self.weight = weight
      self.perform = perform
    }
  }

  /// Kept, since a story asks for a rank many times in each move.
  private let rules = Array(Rule.allCases)
  var teller = Teller()
  /// A story may use the answer several times, side by side. The first use has the number 1.
  public internal(set) var number: Int = 1
  /// Whether a later use has the same values as the first.
  var isTwin: Bool = false
  /// "" for the first use, and then "B", "C" and so on, so that their values can differ. In some
  /// stories a later use has "" too, since an answer may confuse only equal values.
  public var tag: String {
    number == 1 || isTwin ? "" : String(UnicodeScalar(UInt8(64 + min(number, 26))))
  }
  var prefix: String { number == 1 ? "" : number == 2 ? "(Second use) " : "(Use \(number)) " }

  /// The first check whose stories use the answer twice. By default they all do.
  open class var ruleForSecondUse: Rule? { nil }
  /// The first check whose stories forbid a blocked thread, and polling. By default none does.
  open class var ruleAgainstWaiting: Rule? { nil }
  /// A model with many moves needs so many times the usual number of stories.
  open class var variety: Int { 1 }

  public required init() {}

  /// Makes the first choices, and the first calls.
  open func begin() throws {}
  /// The same moves in the same order, whatever has happened.
  open var moves: [Move] { [] }
  /// Throws if the answer differs from the model. It is called after each move, when all is at rest.
  open func compare() throws {}
  /// Ends whatever is still open, without any choices. `compare()` follows.
  open func end() throws {}

  /// Adds a sentence to the story. Say it before you do it, since the call may never return.
  public func tell(_ sentence: String) { teller.tell(prefix + sentence) }

  /// Whether this check's stories are about `rule` too.
  public func covers(_ rule: Rule) -> Bool { rank(of: rule) <= teller.rule }

  /// One of `values`. Put the plainest first: a failing story moves towards it.
  public func choose<Value>(_ values: [Value]) -> Value { values[teller.draw(below: values.count)] }

  /// The same, but with `more` values in the stories that cover `rule`.
  public func choose<Value>(_ values: [Value], _ rule: Rule, _ more: [Value]) -> Value {
    let all = covers(rule) ? values + more : values
    // The stories of the rule's own check choose them more often.
    let own = rank(of: rule) == teller.rule ? Array(all.indices.dropFirst(values.count)) : []
    let likely = all.indices + own + own
    let index = min(teller.draw { likely[$0 % likely.count] }, all.count - 1)
    if index >= values.count { teller.blame(rank(of: rule)) }
    return all[index]
  }

  /// An error for the answer to pass on. Some look like a cancel, and are none.
  public func chooseError() -> any Error {
    choose([Mishap(), CancellationError(), URLError(.cancelled), URLError(.timedOut)])
  }

  /// A number of things: usually one, two or three, and in some stories hundreds.
  public func count(from least: Int = 1, upTo most: Int = .max) -> Int {
    teller.drawCount(in: least...max(least, most))
  }

  /// Does something only in the stories that cover `rule`, and blames that rule if it fails.
  public func under(_ rule: Rule, _ body: () throws -> Void) rethrows {
    guard covers(rule) else { return }
    // The body may end the run, and so never return.
    let before = teller.blamed
    teller.blame(rank(of: rule))
    try body()
    teller.blamed = before
  }

  /// Lets all come to rest and compares, in the middle of a move that has several parts.
  public func catchUp() throws {
    try comeToRest()
    try compare()
  }

  static func rank(of rule: Rule?, among rules: [Rule] = Array(Rule.allCases)) -> Int {
    guard let rule else { return 0 }
    return rules.firstIndex(of: rule) ?? 0
  }

  func rank(of rule: Rule?) -> Int { Self.rank(of: rule, among: rules) }
}

/// "1 job" or "3 jobs".
public func several(_ count: Int, _ noun: String) -> String {
  "\(count) \(noun)\(count == 1 ? "" : "s")"
}

/// An error for a story to throw.
public struct Mishap: Error, Equatable {
  public init() {}
}
