import Basics
import Foundation

/// The questions that a student has missed, in `.course/review.json`.
package struct ReviewList {
  package struct Entry: Codable, Equatable, Sendable {
    package let lesson: String
    /// The question's title.
    package let question: String
    /// What the student's run observed, if the answer depends on the run.
    package let outcome: String?

    package init(lesson: String, question: String, outcome: String? = nil) {
      self.lesson = lesson
      self.question = question
      self.outcome = outcome
    }
  }

  private struct Contents: Codable {
    let missed: [Entry]
  }

  private let folder: StudentFolder
  private let file: VersionedFile<Contents>
  private let warn: (String) -> Void

  /// - Parameters:
  ///   - root: The course's folder.
  ///   - warn: Told when a damaged file has been set aside.
  package init(root: URL, warn: @escaping (String) -> Void) {
    folder = StudentFolder(in: root)
    file = VersionedFile(folder.review, version: 1)
    self.warn = warn
  }

  package func entries() throws -> [Entry] {
    guard file.url.exists else { return [] }
    // Reading may move a damaged file, so it needs the lock too.
    return try folder.withLock(load)
  }

  /// Adds a question that was missed, or removes one that was answered correctly.
  package func record(_ entry: Entry, isCorrect: Bool) throws {
    if isCorrect, !file.url.exists { return }
    try folder.withLock {
      var missed = try load()
      missed.removeAll { $0.lesson == entry.lesson && $0.question == entry.question }
      if !isCorrect { missed.append(entry) }
      try file.write(Contents(missed: missed))
    }
  }

  private func load() throws -> [Entry] {
    let contents = try file.read(movingDamaged: { copy in
      warn(
        "Your list of missed questions was damaged, so it is empty now. The old one is \(copy.path)"
      )
    })
    return contents?.missed ?? []
  }
}
