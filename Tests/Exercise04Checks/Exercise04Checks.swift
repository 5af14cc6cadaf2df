import CheckKit
import Foundation

@testable import class Exercise04.AsyncSumOperation

final class Exercise04Checks: ExerciseChecks {
  func testAsksOnce() throws {
    try check("It asks the adder once, when it is started", points: 1, read: "Ask, store, finish") {
      let sum = Sum(2, 3)
      try settle()
      try expect(
        sum.adder.requests.isEmpty,
        "Only created the operation. It should have waited for a queue, but it called the adder.")
      try sum.start()
      try expect(sum.adder.requests, equals: [[2, 3]], "For lhs 2 and rhs 3, the adder's calls")
    }
  }

  func testHoldsTheQueue() throws {
    try check("The queue waits for the reply", points: 2, read: "The line that finishes") {
      let sum = try Sum(2, 3).start()
      try expect(
        !sum.operation.isFinished && !sum.next.hasRun,
        """
        Put the operation on a queue of width 1 and held back the adder's reply. It should have \
        kept its place, but it finished.
        """)
      sum.adder.reply(5)
      try eventually(
        "Gave the reply. It should have finished, but it never did, so the queue keeps it for ever."
      ) { sum.next.hasRun }
    }
  }

  func testResult() throws {
    try check("The result is what the adder replied", points: 2, read: "Ask, store, finish") {
      let sum = try Sum(2, 3).start()
      try expect(sum.operation.result, equals: nil, "Before the adder replied, result")
      sum.adder.reply(-41)
      try eventually("The adder replied, but result stayed nil.") { sum.operation.result != nil }
      try expect(sum.operation.result, equals: -41, "After the adder said 2 + 3 = -41, result")
    }
  }

  func testStoresFirst() throws {
    try check("The result is stored before it finishes", points: 2, read: "Store first") {
      let sum = Sum(12, 34)
      let probe = FinishProbe(sum.operation) { sum.operation.result != nil }
      try sum.start()
      sum.adder.reply(46)
      try expect(
        probe.value(else: "Gave the reply, but the operation never finished."),
        """
        Looked at the moment when the queue was told of the finish, as a dependent may. result \
        should have been 46, but was still nil.
        """)
    }
  }

  func testDoesNotBlock() throws {
    try check("No thread waits for the reply", points: 1, read: "Ask, store, finish") {
      let sum = Sum(1, 7)
      let hasReturned = inBackground { sum.operation.start() }
      try sum.adder.awaitCalls()
      try eventually(
        """
        Called start() and held back the adder's reply. start() should have returned, but it kept \
        its thread.
        """
      ) { hasReturned.value }
      sum.adder.reply(8)

      // More than Dispatch's pool has threads, so waiting there instead would use them all up.
      let crowd = (0..<100 + ProcessInfo.processInfo.processorCount).map { Sum($0, 1) }
      afterCheck { for sum in crowd where !sum.adder.requests.isEmpty { sum.adder.reply(0) } }
      for sum in crowd { sum.operation.start() }
      let poolIsFree = Locked(false)
      DispatchQueue.global().async { poolIsFree.value = true }
      try eventually(
        """
        Started \(crowd.count) operations and held back their replies. The global queue should have \
        stayed free, but all its threads were waiting.
        """
      ) { poolIsFree.value && crowd.allSatisfy { !$0.adder.requests.isEmpty } }
    }
  }

  func testImmediateReply() throws {
    try check("A reply that comes at once works too", points: 1, read: "Ask, store, finish") {
      let operation = AsyncSumOperation(lhs: 5, rhs: 3) { lhs, rhs, reply in reply(lhs * rhs) }
      serialQueue(operation)
      try eventually("The adder replied before it returned, and the operation never finished.") {
        operation.isFinished
      }
      try settle()
      try expect(operation.result, equals: 15, "After an immediate reply of 15, result")
    }
  }

  func testIndependence() throws {
    try check("Each operation keeps its own result", points: 1, read: "Ask, store, finish") {
      let sums = try [(2, 3), (5, 3), (1, 7), (12, 34), (99, 99)].map { try Sum($0, $1).start() }
      for sum in sums.reversed() { sum.adder.reply(sum.adder.requests[0].reduce(0, +)) }
      try eventually("Replied to five sums, but not all of them got a result and finished.") {
        sums.allSatisfy { $0.operation.isFinished && $0.operation.result != nil }
      }
      try expect(
        sums.compactMap(\.operation.result), equals: [5, 8, 8, 46, 198],
        "With five sums answered in reverse order, the list of results")
    }
  }
}

/// An operation with an adder that keeps its reply, and another operation to queue behind it.
private struct Sum {
  let adder = HeldService<[Int], Int>("the adder")
  let operation: AsyncSumOperation
  let next = Follower()

  init(_ lhs: Int, _ rhs: Int) {
    operation = AsyncSumOperation(lhs: lhs, rhs: rhs) { [adder] in
      adder.call([$0, $1], callback: $2)
    }
  }

  @discardableResult
  func start() throws -> Sum {
    serialQueue(operation, next)
    try adder.awaitCalls()
    return self
  }
}
