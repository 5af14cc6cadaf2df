import Interleavings

/// What settles the questions that the audit can't answer from the files.
public struct AuditOptions: Sendable {
  let className: String?
  let finish: String?
  let work: String?

  /// - Parameters:
  ///   - finish: The code that the work runs when it ends, such as `state = .done`.
  ///   - work: The name of the method that holds the work.
  public init(className: String? = nil, finish: String? = nil, work: String? = nil) {
    self.className = className
    self.finish = finish
    self.work = work
  }
}

/// Examines an `Operation` subclass in the files at `paths`, which it only reads.
///
/// - Throws: Whenever any part of the class went unexamined, so that a report is never a false
///   clean bill.
public func audit(_ paths: [String], options: AuditOptions = AuditOptions(), in workshop: Workshop)
  throws -> AuditReport
{
  let files = try paths.enumerated().filter { !paths[..<$0].contains($1) }
    .map { try SourceFile(reading: $1) }
  let harness = try Harness(files, options: options, entry: "auditSubject")
  let program = try ExplorerProgram(
    files: harness.sources, driver: "Interleavings.Explorer.main(examining: auditSubject())",
    in: workshop)
  // An error in the user's own lines is the cause of any in the added ones.
  let obstacles = program.obstacles.sorted {
    $0.line <= files[$0.file].lineCount && $1.line > files[$1.file].lineCount
  }
  if let reason = obstacles.compactMap(harness.explain).first { throw AuditError(reason) }

  switch try program.run(arguments: Fault.allCases.map(\.rawValue)) {
  case .crashed(let scenario, let output):
    throw AuditError(
      "\(harness.className) crashed, which ended the audit. What was done: \(scenario). \(output)")
  case .explored(let report):
    if let obstacle = report.obstacle {
      throw AuditError("\(harness.className) can't be explored, because \(obstacle).")
    }
    return AuditReport(
      className: harness.className, work: harness.work, ending: harness.ending, report: report)
  }
}
