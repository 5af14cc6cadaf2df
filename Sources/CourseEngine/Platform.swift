import Foundation

/// Everything in this module that differs between macOS and Linux.
enum Platform {
  #if canImport(Darwin)
    /// Swift code that makes an `XCTestCase` for one method.
    static func testCase(suite: String, method: String) -> String {
      "\(suite)(selector: #selector(\(suite).\(method)))"
    }

    static func testArguments(bundle: URL, test: String) -> [String] {
      ["xcrun", "--sdk", "macosx", "xctest", "-XCTest", test, bundle.path]
    }

    /// macOS traces a crash only in a program that is signed for it.
    static let crashEnvironment: [String: String] = [:]
    static let hasFaultyConditionLock: Bool = false
  #else
    /// Swift code that makes an `XCTestCase` for one method.
    static func testCase(suite: String, method: String) -> String {
      "\(suite)(name: \"\(method)\") { try ($0 as! \(suite)).\(method)() }"
    }

    static func testArguments(bundle: URL, test: String) -> [String] { [bundle.path, test] }

    static let crashEnvironment: [String: String] = [
      "SWIFT_BACKTRACE": "enable=yes,interactive=no,color=no,threads=crashed,registers=none,"
        + "images=none,symbolicate=full"
    ]
    static let hasFaultyConditionLock: Bool = true
  #endif
}
