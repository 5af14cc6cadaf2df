import Basics
import Schedules
import XCTest

@testable import Interleavings

/// Skipping the orders that can't differ must lose no result.
final class ReductionTests: XCTestCase {
  /// Something of each kind, for the threads of a random program to share.
  private final class Things: @unchecked Sendable {
    let lock = StandIn.NSLock()
    let cells = [StandIn.Atomic(0), StandIn.Atomic(0)]
    let semaphore = StandIn.DispatchSemaphore(value: 0)
    let group = StandIn.DispatchGroup()
    let queue = StandIn.DispatchQueue(label: "queue")
    let operation = StandIn.Operation()
    var seen: [String: Int] = [:]

    static let kindsOfStep = 10

    func step(_ kind: Int, named name: String) {
      let cell = cells[kind % 2]
      let add: @Sendable () -> Void = { self.seen[name] = cell.add(1, ordering: .relaxed).oldValue }
      switch kind {
      case 0, 1: add()
      case 2: seen[name] = cell.load(ordering: .relaxed)
      case 3: lock.withLock(add)
      case 4:
        guard lock.try() else { return }
        add()
        lock.unlock()
      case 5: semaphore.signal()
      case 6: seen[name] = semaphore.wait(timeout: .init(uptimeNanoseconds: 1)) == .success ? 1 : 0
      case 7: queue.async(group: group, execute: add)
      case 8: group.notify(queue: .global(), execute: add)
      default:
        seen[name] = operation.isCancelled ? 1 : 0
        operation.cancel()
      }
    }
  }

  func testRandomProgramsGiveTheSameResultsInFewerSchedules() {
    var compared = 0
    var schedules = (all: 0, reduced: 0)
    for seed in 0..<60 {
      var random = SeededGenerator(seed: UInt64(seed))
      let lengths = [[2, 2], [1, 1, 1], [2, 1, 1]][seed % 3]
      let threads = lengths.map { length in
        (0..<length).map { _ in random.below(Things.kindsOfStep) }
      }
      let all = explore(threads, preemptions: .max)
      guard all.report.isComplete else { continue }
      let reduced = explore(threads, preemptions: nil)
      XCTAssertEqual(reduced.results, all.results, "\(threads)")
      XCTAssertTrue(reduced.report.isExhaustive, "\(threads)")
      compared += 1
      schedules.all += all.report.schedules
      schedules.reduced += reduced.report.schedules
    }
    XCTAssertGreaterThan(compared, 30)
    XCTAssertLessThan(schedules.reduced * 3, schedules.all)
  }

  private func explore(_ threads: [[Int]], preemptions: Int?) -> (
    report: Report, results: Set<[String: Int]>
  ) {
    var results: Set<[String: Int]> = []
    let scenario = Scenario("Random steps") { run in
      let things = Things()
      for (thread, kinds) in threads.enumerated() {
        run.thread("thread") {
          for (index, kind) in kinds.enumerated() { things.step(kind, named: "\(thread).\(index)") }
        }
      }
      run.waitForAll()
      results.insert(things.seen)
    }
    let explorer = Explorer(Budget(preemptions: preemptions, inOrder: 300))
    return (explorer.explore([scenario]), results)
  }
}
