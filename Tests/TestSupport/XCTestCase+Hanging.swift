import CheckKit
import XCTest

extension XCTestCase {
  /// Runs an ordinary test as a check is run, so that it can use `eventually` and can't hang.
  public func withoutHanging(
    file: StaticString = #filePath, line: UInt = #line,
    _ body: @escaping @Sendable () throws -> Void
  ) {
    let verdict = CheckRun.perform(body)
    if verdict.status != .passed { XCTFail(verdict.message, file: file, line: line) }
  }
}
