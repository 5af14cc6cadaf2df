import Foundation
import Interleavings

/// Where an exploration finds the answer and the library, and keeps what it compiles.
///
/// `course` says so in the environment. Under `swift test` they are all in the checkout.
struct ExplorerPlaces {
  let answer: URL
  /// The sources of `AsyncOperations`.
  let library: URL
  let workshop: Workshop

  init(for exercise: ExerciseFolder, file: String) throws {
    let environment = ProcessInfo.processInfo.environment
    let inCheckout = { exercise.root.appendingPathComponent($0 as String) }
    let told = { environment[$0].map { URL(fileURLWithPath: $0) } }
    answer = told("COURSE_ANSWER") ?? inCheckout(exercise.path)
    library = told("COURSE_LIBRARY") ?? inCheckout("Sources/AsyncOperations")
    workshop =
      try environment["COURSE_WORKSHOP"].map {
        try JSONDecoder().decode(Workshop.self, from: Data($0.utf8))
      }
      ?? Workshop(
        sources: inCheckout("Sources/Interleavings"), libraries: inCheckout(".build/explorer"),
        programs: inCheckout(".build/explorer/\(exercise.path)/\(file)"))
  }
}
