import CheckKit
import Foundation
import XCTest

/// Tests of the course that compile programs, and so take minutes. A plain `swift test` skips them.
open class LongTestCase: XCTestCase {
  open override func setUpWithError() throws {
    let runsAll = ProcessInfo.processInfo.environment["COURSE_TESTS"] == "all"
    try XCTSkipUnless(
      runsAll || wasAskedFor("\(Self.self)"), "It is long. Use --filter, or set COURSE_TESTS=all.")
  }
}
