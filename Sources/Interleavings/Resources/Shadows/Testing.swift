// Swift Testing's macros record an issue only inside a running test. So Exploring turns `#expect`
// into `exploredExpect`, and so on.

import Interleavings

private func words(_ comment: Any?) -> String? { comment.map { "\($0)" } }

public func exploredExpect(
  _ condition: Bool, _ comment: @autoclosure () -> Any? = nil, sourceLocation: Any? = nil
) {
  if !condition { failAssertion("#expect", words(comment())) }
}

public func exploredRequire(
  _ condition: Bool, _ comment: @autoclosure () -> Any? = nil, sourceLocation: Any? = nil
) throws {
  if !condition { failAssertion("#require", words(comment())) }
}

@discardableResult @_disfavoredOverload
public func exploredRequire<T>(
  _ value: T?, _ comment: @autoclosure () -> Any? = nil, sourceLocation: Any? = nil
) throws -> T {
  guard let value else { failAssertion("#require", "The value is nil.", words(comment())) }
  return value
}

/// What follows `throws:`: a type of error, `Never.self`, or one particular error.
private func check<Thrown>(_ error: (any Error)?, is wanted: Any, _ comment: Any?) -> Thrown? {
  var fits = error is Thrown
  if Thrown.self == Never.self { fits = error == nil }
  if let wanted = wanted as? any Equatable { fits = error.map(wanted.equals) ?? false }
  guard !fits else { return error as? Thrown }
  failAssertion(
    "#expect(throws:)", error.map { "It throws \($0)." } ?? "It throws nothing.", words(comment))
}

extension Equatable {
  fileprivate func equals(_ other: Any) -> Bool { self == other as? Self }
}

private func error<T>(of body: () throws -> T) -> (any Error)? {
  do { _ = try body() } catch { return error }
  return nil
}

private func error<T>(of body: () async throws -> T, isolation: isolated (any Actor)?) async -> (
  any Error
)? {
  do { _ = try await body() } catch { return error }
  return nil
}

@discardableResult public func exploredExpect<Thrown: Error, T>(
  throws wanted: Thrown.Type, _ comment: Any? = nil, sourceLocation: Any? = nil,
  performing body: () throws -> T
) -> Thrown? {
  check(error(of: body), is: wanted, comment)
}

@discardableResult public func exploredExpect<Thrown: Error, T>(
  throws wanted: Thrown.Type, _ comment: Any? = nil, sourceLocation: Any? = nil,
  isolation: isolated (any Actor)? = #isolation,
  performing body: () async throws -> T
) async -> Thrown? {
  check(await error(of: body, isolation: isolation), is: wanted, comment)
}

@discardableResult public func exploredExpect<Thrown: Error & Equatable, T>(
  throws wanted: Thrown, _ comment: Any? = nil, sourceLocation: Any? = nil,
  performing body: () throws -> T
) -> Thrown? {
  check(error(of: body), is: wanted, comment)
}

@discardableResult public func exploredExpect<Thrown: Error & Equatable, T>(
  throws wanted: Thrown, _ comment: Any? = nil, sourceLocation: Any? = nil,
  isolation: isolated (any Actor)? = #isolation,
  performing body: () async throws -> T
) async -> Thrown? {
  check(await error(of: body, isolation: isolation), is: wanted, comment)
}

public enum ExploredIssue {
  public static func record(_ what: Any? = nil, _ comment: Any? = nil, sourceLocation: Any? = nil) {
    let details = [what, comment].compactMap(words)
    StandIn.failAssertion((["An issue is recorded."] + details).joined(separator: " "))
  }
}

public struct ExploredConfirmation: Sendable {
  fileprivate let count = Mutex(0)

  public func confirm(count more: Int = 1) { count.withLock { $0 += more } }
  public func callAsFunction(count: Int = 1) { confirm(count: count) }
}

public func exploredConfirmation<T>(
  _ comment: Any? = nil, expectedCount: Int = 1, isolation: isolated (any Actor)? = #isolation,
  sourceLocation: Any? = nil, _ body: (ExploredConfirmation) async throws -> T
) async rethrows -> T {
  let confirmation = ExploredConfirmation()
  let result = try await body(confirmation)
  let count = confirmation.count.withLock { $0 }
  guard count != expectedCount else { return result }
  failAssertion(
    "A confirmation", "Its count is \(count), and not \(expectedCount).", words(comment))
}

public func exploredWithKnownIssue(
  _ comment: Any? = nil, isIntermittent: Bool = false, _ body: () async throws -> Void
) {
  StandIn.unsupported("withKnownIssue, which the explorer has no stand-in for")
}
