import Basics
import Exploring
import Schedules
import TestSupport
import Toolchain
import XCTest

/// Explores the library's own source, with the latches that an app gets and with every access seen.
final class LibraryTests: LongTestCase {
  private let here = URL(fileURLWithPath: #filePath).parent

  func testEveryTypeAgainstStartCancelFinishAndDependencies() throws {
    let compiler = try Compiler(courseAt: here.parent.parent)
    var scenarios = try SourceFile(here / "Resources/Library/Scenarios.swift")
    scenarios.text = scenarios.text.replacing(pattern: "import AsyncOperations", with: "")
    let library = compiler.root / "Sources/AsyncOperations"
    var files = try ([library] + library.children).flatMap(SourceFile.all)
    // The stand-ins imitate Apple's Foundation.
    let platform = try XCTUnwrap(files.firstIndex { $0.name == "Platform.swift" })
    files[platform].text = files[platform].text.replacing(
      pattern: #"canImport\(Darwin\)"#, with: "true")

    let subjects = scenarios.text.captures(#"(?m)^  "(\w+)": "#).map { $0[0] }
    XCTAssertGreaterThan(subjects.count, 10)
    let names =
      subjects.flatMap { ["\($0)+cancel", "\($0)+finish"] } + ["shared", "added", "paused"]
    try compiler.cache.withScratchFolder { folder in
      let program = try ExploredProgram(
        of: files + [scenarios],
        driver: "Explorer.main(entries: \(names).map { ($0, [scenario(named: $0)]) })",
        in: folder)
      let reports = try names.parallelMap(width: 2) {
        try program.runFully(Request(.search(.program), entry: $0))
      }
      for (name, report) in zip(names, reports) {
        for finding in report.findings {
          XCTFail("\(name): \(finding.message)\n\(finding.lines.joined(separator: "\n"))")
        }
        XCTAssertGreaterThan(report.schedules, 10, name)
      }
    }
  }
}
