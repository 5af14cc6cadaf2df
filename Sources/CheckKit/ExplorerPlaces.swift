import Foundation
import Interleavings

/// Where an exploration finds the answer, and keeps what it compiles.
struct ExplorerPlaces {
  let answer: URL
  /// The course's `Sources` folder.
  let sources: URL
  private let cache: URL

  init(for exercise: ExerciseFolder) {
    answer = exercise.root.appendingPathComponent(exercise.path)
    sources = exercise.root.appendingPathComponent("Sources")
    cache = exercise.root.appendingPathComponent(".build/explorer")
  }

  func workshop() throws -> Workshop {
    try Workshop(
      sources: sources.appendingPathComponent("Interleavings"), libraries: cache,
      programs: cache.appendingPathComponent("programs"))
  }
}
