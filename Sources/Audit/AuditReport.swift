import Basics
import SwiftSource

/// What an audit found in each class, and which classes it left out.
package struct AuditReport: Sendable {
  package struct Skipped: Encodable, Sendable {
    package let name: String
    let file: String
    let line: Int
    package let reason: String
    /// Whether nothing at all is known of it: it is asynchronous, and no superclass was examined.
    package let isUnexamined: Bool
  }

  package private(set) var classes: [ClassFindings] = []
  package private(set) var skipped: [Skipped] = []

  package var findings: [ClassFindings.Finding] { classes.flatMap(\.findings) }
  package var hasFaults: Bool { findings.contains(where: \.isFault) }

  /// - Parameter declarations: A superclass comes before its subclasses.
  /// - Throws: If no class was examined.
  init(
    _ results: [Result<ClassFindings, any Error>], of declarations: [Outline.Class],
    in project: Project,
    allowing ids: [String]
  ) throws {
    let allowances = Allowances(given: ids, in: project)
    try allowances.requireKnown()
    var examined: [(declaration: Outline.Class, findings: [ClassFindings.Finding])] = []
    for (declaration, result) in zip(declarations, results) {
      let path = project.files[declaration.file].path
      let ancestors = examined.filter {
        project.lineage(of: declaration).contains(where: $0.declaration.isSame)
      }
      switch result {
      case .success(var report):
        examined.append((declaration, report.findings))
        // What it inherits has been reported once already.
        let inherited = ancestors.flatMap(\.findings)
        let own = report.findings.filter { finding in
          let isHere = finding.path == path && declaration.body.covers(line: finding.line)
          return isHere || !inherited.contains { $0.id == finding.id }
        }
        func isAllowed(_ finding: ClassFindings.Finding) -> Bool {
          allowances.allows(
            finding.id, atAnyOf: [(finding.path, finding.line), (path, declaration.line)])
        }
        report.allowed = own.filter(isAllowed)
        report.findings = own.filter { !isAllowed($0) }
        classes.append(report)
      case .failure(let error):
        skipped.append(
          Skipped(
            name: declaration.fullName, file: path, line: declaration.line,
            reason: (error as? Skip)?.reason ?? error.reason,
            isUnexamined: !(error is Skip) && ancestors.isEmpty))
      }
    }
    guard classes.isEmpty else { return }
    let unexamined = skipped.filter(\.isUnexamined)
    let reasons = (unexamined.isEmpty ? skipped : unexamined).map { each in
      each.isUnexamined ? each.reason : "\(each.file):\(each.line): \(each.name): \(each.reason)"
    }
    var seen: Set<String> = []
    throw CourseError(reasons.filter { seen.insert($0).inserted }.joined(separator: "\n"))
  }
}
