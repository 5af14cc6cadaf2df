import CheckKit

@testable import Exercise06

final class Hidden06: ExploredChecks {
  func testRaces() throws {
    try check("Hidden: no races", points: 1, read: "Twice, or never") {
      inEveryOrder("Jobs ended on threads of their own") {
        let operation = GatherOperation(jobs: (1...2).map { _ in { done in inBackground(done) } })
        operation.start()
        try eventually("It never finished.") { operation.isFinished }
      }
    }
  }
}
