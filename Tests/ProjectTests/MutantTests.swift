import Basics
import CourseEngine
import XCTest

/// The run of all mutants is too long for CI, but that they are the same ones is quickly seen.
final class MutantTests: XCTestCase {
  func testEveryExplainedSurvivorIsStillAMutant() throws {
    let course = try Course(root: Checkout.root)
    for exercise in try course.exercises() {
      let names = Set(try MutationRun.mutants(of: exercise, in: course).map(\.name))
      let explained = try MutationRun.explainedSurvivors(of: exercise)
      XCTAssertFalse(explained.isEmpty, exercise.id)
      XCTAssertEqual(explained.filter { !names.contains($0) }, [], exercise.id)
    }
  }
}
