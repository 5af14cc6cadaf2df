import Foundation
import Interleavings
import XCTest

@testable import Audit

/// Audits every sample. They share one program, since compiling takes longer than exploring.
final class FindingsTests: XCTestCase {
  private static let samples = Sample.right + Sample.wrong
  private static let scratch = FileManager.default.temporaryDirectory
    .appendingPathComponent("audit-\(UUID().uuidString)")

  private static let program = Result {
    let harnesses = try samples.enumerated().map { index, sample in
      let text = try sample.text().replacingOccurrences(of: "Sample", with: "Sample\(index)")
        .replacingOccurrences(of: "Guarded", with: "Guarded\(index)")
      let file = SourceFile(path: "Sample\(index).swift", text: text)
      return try Harness([file], options: AuditOptions(), entry: "subject\(index)")
    }
    let subjects = samples.indices.map { "subject\($0)" }.joined(separator: ", ")
    let program = try ExplorerProgram(
      files: harnesses.flatMap(\.sources),
      driver: """
        let subjects: [() -> Subject] = [\(subjects)]
        Explorer.main(examining: subjects[Int(CommandLine.arguments[1])!]())
        """, in: .temporary(in: scratch))
    if let error = program.obstacles.first(where: \.isCompileError) {
      throw AuditError("\(samples[error.file].title): \(error)")
    }
    return program
  }

  override class func tearDown() {
    try? FileManager.default.removeItem(at: scratch)
  }

  private func report(_ index: Int, for faults: [Fault] = Fault.allCases) throws -> Report {
    let outcome = try Self.program.get().run(arguments: ["\(index)"] + faults.map(\.rawValue))
    guard case .explored(let report) = outcome else {
      throw AuditError("\(Self.samples[index].title): \(outcome)")
    }
    XCTAssertNil(report.obstacle, Self.samples[index].title)
    return report
  }

  func testRightClassesGetNeitherFaultsNorAdvice() throws {
    for (index, sample) in Self.samples.enumerated() where sample.fault == nil {
      let report = try report(index)
      XCTAssertEqual(report.findings, [], sample.title)
      XCTAssertTrue(report.isComplete, sample.title)
    }
  }

  func testEachMistakeIsReportedUnderItsIdWithAScheduleThatFits() throws {
    for (index, sample) in Self.samples.enumerated() {
      guard let fault = sample.fault else { continue }
      let findings = try report(index).findings
      let finding = findings.first { $0.fault == fault }
      XCTAssertFalse(finding?.schedule.isEmpty ?? true, "\(sample.title): \(findings)")
      XCTAssertEqual(findings.flatMap(\.schedule).filter { $0.count > 76 }, [], sample.title)
    }
  }

  func testEveryCauseIsWrittenInThreeStyles() {
    let symptoms: Set<Fault> = [.deadlock, .trap, .wrongState, .wrongResult, .lateWillChange]
    for fault in Fault.allCases where !symptoms.contains(fault) {
      let designs = Set(Sample.wrong.filter { $0.fault == fault }.map(\.design))
      XCTAssertGreaterThanOrEqual(designs.count, 3, fault.rawValue)
    }
  }

  func testATrapMakesAFaultOfWhatIsOtherwiseAdvice() throws {
    let severities = try Self.samples.indices.filter { Self.samples[$0].fault == .finishesTwice }
      .map { try report($0, for: [.finishesTwice]).findings.first?.severity }
    XCTAssertEqual(severities, [.advice, .advice, .fault, .advice])
  }

  func testAHundredRunsGiveTheSameReport() throws {
    try XCTSkipUnless(
      ProcessInfo.processInfo.environment["COURSE_SOAK"] == "1", "Set COURSE_SOAK=1 to run it.")
    for (index, sample) in Self.samples.enumerated() {
      let first = try report(index)
      XCTAssertEqual(first.findings.contains { $0.fault == sample.fault }, sample.fault != nil)
      for _ in 2...100 { XCTAssertEqual(try report(index), first, sample.title) }
    }
  }
}
