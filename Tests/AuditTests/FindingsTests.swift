import Basics
import Exploring
import Foundation
import Schedules
import SwiftSource
import TestSupport
import Toolchain
import XCTest

@testable import Audit

/// Audits every sample. They share one program, since compiling takes longer than exploring.
final class FindingsTests: LongTestCase {
  private static let samples = Sample.right + Sample.wrong
  private static let scratch = FileManager.default.temporaryDirectory
    .appendingPathComponent("audit-\(UUID().uuidString)")

  private static let program = Result {
    let harnesses = try samples.enumerated().map { index, sample in
      let text = try sample.text().replacingOccurrences(of: "Sample", with: "Sample\(index)")
        .replacingOccurrences(of: "Guarded", with: "Guarded\(index)")
      let file = EditedFile(path: "Sample\(index).swift", text: text)
      return try XCTUnwrap(Harness.firstGuess(for: file, entry: "subject\(index)"), sample.title)
    }
    let support = try SourceFile(
      Compiler.shared.get().root / "Sources/Audit/Resources/Support.swift")
    let entries = samples.indices.map { "(\"\($0)\", Contract.scenarios(for: subject\($0)()))," }
    let compiler = try Compiler.shared.get()
    let build = try ExploredBuild(
      of: harnesses.map { $0.sources[0] } + [support],
      driver: compiler.auditDriver("Explorer.main(entries: [\(entries.joined())])"),
      compiler: compiler, in: scratch)
    if let error = build.badLines.first {
      throw CourseError("\(samples[error.file].title): \(error)")
    }
    return build.program
  }

  override class func tearDown() {
    try? FileManager.default.removeItem(at: scratch)
  }

  private func report(_ index: Int) throws -> LocatedReport {
    let report = try Self.program.get().run(Request(.search(.object), entry: "\(index)"))
    XCTAssertNil(report.obstacle, Self.samples[index].title)
    return report
  }

  func testRightClassesGetNeitherFaultsNorAdvice() throws {
    for (index, sample) in Self.samples.enumerated() where sample.fault == nil {
      let report = try report(index)
      XCTAssertEqual(report.findings.map(\.fault), [], sample.title)
      XCTAssertTrue(report.isComplete, sample.title)
    }
  }

  func testEachMistakeIsReportedUnderItsIdWithAScheduleThatFits() throws {
    for (index, sample) in Self.samples.enumerated() {
      guard let fault = sample.fault else { continue }
      let findings = try report(index).findings
      let finding = findings.first { $0.fault == fault }
      XCTAssertFalse(finding?.table.isEmpty ?? true, "\(sample.title): \(findings)")
      XCTAssertEqual(
        findings.flatMap(\.table).filter { $0.count > 76 }, [], sample.title)
    }
  }

  func testEveryCauseIsWrittenInThreeStyles() {
    let causes = Fault.allCases.prefix { $0 != .lateWillChange }
    XCTAssertEqual(causes.count, 13)
    for fault in causes {
      let designs = Set(Sample.wrong.filter { $0.fault == fault }.map(\.design))
      XCTAssertGreaterThanOrEqual(designs.count, 3, fault.rawValue)
    }
  }

  func testATrapMakesAFaultOfWhatIsOtherwiseAdvice() throws {
    let severities = try Self.samples.indices.filter { Self.samples[$0].fault == .finishesTwice }
      .map { try report($0).findings.first { $0.fault == .finishesTwice }?.severity }
    XCTAssertEqual(severities, [.advice, .advice, .fault, .advice])
  }

  private func summary(_ report: LocatedReport) -> [String] {
    [report.coverage]
      + report.findings.flatMap { [$0.fault.rawValue, $0.severity.rawValue] + $0.lines }
  }

  func testAHundredRunsGiveTheSameReport() throws {
    try XCTSkipUnless(
      ProcessInfo.processInfo.environment["COURSE_SOAK"] == "1", "Set COURSE_SOAK=1 to run it.")
    for (index, sample) in Self.samples.enumerated() {
      let first = try report(index)
      XCTAssertEqual(first.findings.contains { $0.fault == sample.fault }, sample.fault != nil)
      for _ in 2...100 { XCTAssertEqual(try summary(report(index)), summary(first), sample.title) }
    }
  }
}

extension Harness {
  /// The harness for the first class in a file, without compiling anything.
  static func firstGuess(for file: EditedFile, entry: String) -> Harness? {
    let project = Project([file])
    guard let declaration = project.operations.first else { return nil }
    let excerpt = Excerpt(for: declaration, in: project, support: "")
    let outline = excerpt.outline
    let files = excerpt.adapted(with: outline)
    guard let found = excerpt.find(declaration, in: outline),
      let audited = try? AuditedClass(found, in: outline, files: files, count: files.count),
      let initialiser = audited.initialisers.first,
      let work = audited.guessWork(given: initialiser).first,
      let ending = audited.guessEndings(of: work).first
    else { return nil }
    let guess = Guess(initialiser: initialiser, work: work, ending: ending)
    return Harness(files, of: audited, guess: guess, hasSubclasses: false, entry: entry)
  }
}
