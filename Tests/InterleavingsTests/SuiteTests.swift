import Basics
import Exploring
import Foundation
import Schedules
import TestSupport
import Toolchain
import XCTest

/// Explores each file in Resources/Programs as it is, with its bug, and again with `FIXED` set.
/// The first line of a file gives the fault's id, and for a race the variable's name.
final class SuiteTests: LongTestCase {
  private static let here = URL(fileURLWithPath: #filePath).parent
  private static let scratch = FileManager.default.temporaryDirectory / "suite-\(UUID())"
  private static let files = Result { try SourceFile.all(in: here / "Resources/Programs") }

  /// They share one program, since compiling takes longer than exploring.
  private static let program = Result {
    let sources = try files.get()
    let fixed = sources.map { file in
      SourceFile(
        name: "Fixed\(file.name)", text: file.text.replacing(pattern: "FIXED", with: "true"))
    }
    var entries: [String] = []
    let renamed = (sources + fixed).enumerated().map { index, file in
      let isAsync = file.text.contains("func scenario() async")
      let call = "\(isAsync ? "awaiting" : "calling"): scenario\(index)"
      entries.append("(\"\(file.name)\", [Scenario(\"scenario\", \(call))]),")
      let text = file.text.replacing(pattern: "func scenario", with: "func scenario\(index)")
      return SourceFile(name: file.name, text: text)
    }
    return try ExploredProgram(
      of: renamed, driver: "Explorer.main(entries: [\(entries.joined())])", in: scratch)
  }

  private func search(_ name: String) throws -> LocatedReport {
    try Self.program.get().run(Request(.search(.program), entry: name))
  }

  override class func tearDown() { scratch.remove() }

  func testEveryBugIsFoundAndItsTokenRepeatsIt() throws {
    let program = try Self.program.get()
    XCTAssertGreaterThanOrEqual(try Self.files.get().count, 30)
    for file in try Self.files.get() {
      let label = file.text.captures(#"^// ([\w-]+) ?('\w+')?:"#)[0]
      let report = try search(file.name)
      XCTAssertEqual(report.findings.map(\.id), [label[0]], file.name)
      guard let finding = report.findings.first else { continue }
      XCTAssertTrue(label[1].isEmpty || finding.message.contains(label[1]), finding.message)
      XCTAssertEqual(finding.lines.filter { $0.count > 74 }, [], file.name)

      let replayed = try program.run(Request(.replay(Schedule(typed: finding.replay.token))))
      XCTAssertEqual(replayed.schedules, 1)
      XCTAssertEqual(replayed.findings.map(\.lines), [finding.lines], file.name)
      let again = try search(file.name)
      XCTAssertEqual(again.findings.map(\.replay), [finding.replay], file.name)
      XCTAssertEqual(again.schedules, report.schedules, file.name)
    }
  }

  func testNoFixedProgramIsAccused() throws {
    for file in try Self.files.get() {
      let report = try search("Fixed\(file.name)")
      XCTAssertEqual(report.findings.map(\.lines), [], file.name)
      XCTAssertNil(report.obstacle, file.name)
    }
  }
}
