import Foundation

enum Platform {
  /// `swift test --parallel` and `--skip` name each test to the test program as `--filter` does.
  /// Only Linux lets us ask which it was.
  static var wasStartedWithoutFilter: Bool {
    let file = FileHandle(forReadingAtPath: "/proc/\(getppid())/cmdline")
    let arguments = String(decoding: (try? file?.readToEnd()) ?? Data(), as: UTF8.self)
      .split(separator: "\0")
    return arguments.first?.hasSuffix("swift-test") == true
      && !arguments.contains { $0.hasPrefix("--filter") }
  }
}
