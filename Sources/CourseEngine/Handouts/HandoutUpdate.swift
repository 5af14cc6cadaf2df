import Basics
import Foundation
import Toolchain

/// Brings a student's copy up to date with a newer handout. It can be run again after an interruption.
package struct HandoutUpdate {
  private let newer: Course
  private let own: Course
  /// What the files were when they were handed out. A handout without a list doesn't say.
  private let handedOut: [String: String]
  private let backups: URL
  private var report: [String] = []

  /// Returns what to tell the student.
  package static func apply(from folder: URL, to own: Course) throws -> [String] {
    guard let contents = try HandoutContents.file(in: folder).read() else {
      throw CourseError(
        "\(folder.path) is not a handout. Name the new folder that you were given, after unpacking it."
      )
    }
    guard folder.resolved != own.root.resolved else {
      throw CourseError("Run this in the folder that has your answers, and name the new handout.")
    }
    guard !(own.root / UnitPaths.allSolutions).exists else {
      throw CourseError("\(own.root.path) is the whole course, not a handout. Update it with git.")
    }
    let earlier = try HandoutContents.file(in: own.root).read()
    guard contents.made >= earlier?.made ?? .distantPast else {
      throw CourseError(
        "\(folder.path) is older than your copy. Run this in the folder that has your answers.")
    }
    if let path = contents.firstDamagedPath(in: folder) {
      throw CourseError(
        "\(folder.path) is not whole: \(path) is missing, or is not as it was handed out. Unpack it "
          + "again. Your copy has not been changed.")
    }
    return try own.studentFolder.withLock {
      let numbers = (1...).lazy.map { own.studentFolder.backups / "update-\($0)" }
      var update = HandoutUpdate(
        newer: try Course(root: folder), own: own, handedOut: earlier?.fingerprints ?? [:],
        backups: numbers.first { !$0.exists } ?? own.studentFolder.backups)
      try update.run(contents)
      return update.report
    }
  }

  private mutating func run(_ contents: HandoutContents) throws {
    var contents = contents
    var manifest = try Manifest(in: newer.root)
    let ownUnits = try Manifest(in: own.root).units
    manifest.units.merge(ownUnits) { new, _ in new }
    let paths = contents.fingerprints.keys.sorted().filter {
      !["Package.swift", "README.md"].contains($0)
    }
    for path in paths { try replace(path) }
    try removeOutdatedFiles(keeping: Set(paths))
    for exercise in try newer.exercises() { try updateStubs(of: exercise) }

    // The copy may have weeks that the new handout lacks.
    for path in ["Package.swift", "README.md"] where wasChanged(path) { try backUp(path) }
    try manifest.write(in: own.root)
    try (own.root / "README.md").write(Handout.frontPage(of: Course(root: own.root)))
    for path in ["Package.swift", "README.md"] {
      contents.fingerprints[path] = fingerprint(of: own.root / path)
    }
    contents.fingerprints.merge(handedOut) { new, _ in new }
    try HandoutContents.file(in: own.root).write(contents)

    let added = newer.ids.filter { !own.ids.contains($0) }
    if backups.exists {
      report.append("The files that may have had changes of yours are kept in \(backups.path).")
    }
    if !added.isEmpty { report.append("New exercises: \(added.joined(separator: ", ")).") }
    report.append("Your copy is up to date, and your answers are as you left them.")
  }

  private mutating func replace(_ path: String) throws {
    let new = fingerprint(of: newer.root / path)
    guard new != fingerprint(of: own.root / path) else { return }
    if wasChanged(path) {
      // Students are asked to experiment with the lessons.
      if new == handedOut[path], !path.matches("^(Sources|\(UnitPaths.allChecks))/") { return }
      try backUp(path)
    }
    try (own.root / path).write(Data(contentsOf: newer.root / path))
  }

  /// A Swift file that the course no longer has would break the build.
  private mutating func removeOutdatedFiles(keeping kept: Set<String>) throws {
    let ofUnits = newer.ids.map(UnitPaths.init).flatMap { [$0.lesson, $0.checks] }
    for folder in ["Sources"] + ofUnits {
      for path in (own.root / folder).filesBelow().map({ "\(folder)/\($0)" })
      where !kept.contains(path) {
        let isStudents = !handedOut.isEmpty && handedOut[path] == nil
        guard !isStudents else { continue }
        if wasChanged(path) { try backUp(path) }
        (own.root / path).remove()
      }
    }
  }

  private mutating func updateStubs(of exercise: Exercise) throws {
    let folder = exercise.paths.stubs
    let old = try SourceFile.all(in: own.root / folder)
    let answer = try SourceFile.all(in: own.root / exercise.paths.answer)
    for stub in exercise.stubs {
      let mine = answer[name: stub.name]
      let before = old[name: stub.name]
      if mine == nil || mine == before {
        try [stub].write(to: exercise.paths.answer, in: own.root)
      } else if before != stub, mine != stub {
        let copy = try [stub].write(to: exercise.paths.newStubs, in: own.root)
        report.append(
          "The stub of \(exercise.paths.answer)/\(stub.name) has changed since you began. Your file is as you "
            + "left it. Compare it with the new stub, which is \(copy[0]).")
      }
    }
    try exercise.stubs.write(to: folder, in: own.root)
    for gone in old where exercise.stubs[name: gone.name] == nil {
      if answer.contains(gone) {
        (own.root / exercise.paths.answer / gone.name).remove()
      } else if answer[name: gone.name] != nil {
        report.append(
          "The task no longer has \(exercise.paths.answer)/\(gone.name). Your file is still there.")
      }
      (own.root / folder / gone.name).remove()
    }
  }

  private func wasChanged(_ path: String) -> Bool {
    (own.root / path).exists && fingerprint(of: own.root / path) != handedOut[path]
  }

  private mutating func backUp(_ path: String) throws {
    try (backups / path).write(Data(contentsOf: own.root / path))
    if !handedOut.isEmpty {
      report.append("You had changed \(path), which the new handout replaces.")
    }
  }

  private func fingerprint(of file: URL) -> String? {
    (try? Data(contentsOf: file)).map(Fingerprint.of)
  }
}
