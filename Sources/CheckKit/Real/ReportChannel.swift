import Basics
import Foundation
import Schedules

/// The private pipe on which `course` waits for one check's verdict.
///
/// It is not standard output, so nothing that an answer prints can be taken for a verdict. The
/// token arrives on standard input and is gone before the answer runs.
struct ReportChannel: Sendable {
  static let current: ReportChannel? = {
    guard let descriptor = ProcessInfo.processInfo.environment["COURSE_REPORT"].flatMap(Int32.init),
      // Not `readLine`, which would leave a copy in the C library's buffer.
      let token = try? FileHandle.standardInput.readToEnd()
    else { return nil }
    return ReportChannel(descriptor: descriptor, token: token)
  }()

  private let descriptor: Int32
  private let token: Data

  /// Exits at once, so that whatever the answer left running can't change the verdict.
  func sendAndExit(_ report: CheckVerdict) -> Never {
    let json = (try? JSONEncoder().encode(report)) ?? Data()
    let newline = Data("\n".utf8)
    let line = newline + token + json + newline
    try? FileHandle(fileDescriptor: descriptor).write(contentsOf: line)
    fflush(nil)
    _exit(0)
  }
}
