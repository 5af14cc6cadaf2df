import AsyncOperations
import CheckKit
import TestSupport
import XCTest

final class GroupAndSequenceTests: XCTestCase {
  private enum Oops: Error {
    case first, second
  }

  private static let parents: [@Sendable ([Operation]) -> ResultOperation<Void>] = [
    { GroupOperation($0, width: 1) }, { SequenceOperation($0) },
  ]

  func testWithoutChildrenBothSucceed() async throws {
    for make in Self.parents { try await OperationQueue().run(make([])) }
  }

  func testAGroupWaitsForAChildThatIsAddedWhileItRuns() {
    withoutHanging {
      let (first, late, plain) = (HeldOperation<Int>(), HeldOperation<Int>(), Follower())
      let group = GroupOperation([first])
      XCTAssertTrue(group.add(plain))
      try settle()
      XCTAssertFalse(plain.hasRun)
      serialQueue(group)
      try settle()
      XCTAssertTrue(plain.hasRun)
      XCTAssertTrue(group.add(late))
      try first.end(with: .success(1))
      XCTAssertFalse(group.isFinished)
      try late.end(with: .success(2))
      XCTAssertEqual(summary(group.outcome), "success(())")
      XCTAssertFalse(group.add(Follower()))
    }
  }

  func testAGroupKeepsToItsWidthAndReportsTheFirstError() {
    withoutHanging {
      let children = (0..<3).map { _ in HeldOperation<Int>() }
      let group = GroupOperation(children, width: 2)
      serialQueue(group)
      try settle()
      XCTAssertEqual(children.map(\.hasBegun), [true, true, false])
      try children[1].end(with: .failure(Oops.first))
      try children[0].end(with: .failure(Oops.second))
      XCTAssertTrue(children[2].isExecuting)
      try children[2].end(with: .success(0))
      XCTAssertEqual(summary(group.outcome), "failure(first)")
    }
  }

  func testAChildAddedToACancelledGroupNeverBegins() {
    withoutHanging {
      let (running, late) = (HeldOperation<Int>(), HeldOperation<Int>())
      let group = GroupOperation([running])
      serialQueue(group)
      try settle()
      group.cancel()
      group.add(late)
      try running.end(with: .cancelled)
      XCTAssertEqual([late.hasBegun, late.isFinished, group.isFinished], [false, true, true])
    }
  }

  func testBothPassACancelDownAndWaitForTheWorkToStop() {
    withoutHanging {
      for make in Self.parents {
        let (running, waiting) = (HeldOperation<Int>(), HeldOperation<Int>())
        let parent = make([running, waiting])
        serialQueue(parent)
        try settle()
        parent.cancel()
        try settle()
        XCTAssertEqual([running.isCancelled, parent.isFinished], [true, false])
        try running.end(with: .success(1))
        XCTAssertEqual([waiting.hasBegun, waiting.isFinished], [false, true])
        XCTAssertEqual(summary(parent.outcome), "cancelled")
      }
    }
  }

  func testChildrenFinishEvenIfTheirParentNeverRan() {
    withoutHanging {
      for make in Self.parents {
        let (child, plain) = (HeldOperation<Int>(), Follower())
        let parent = make([child, plain])
        parent.cancel()
        serialQueue(parent)
        try eventually("A child never finished.") { child.isFinished && plain.isFinished }
        XCTAssertEqual([child.hasBegun, plain.hasRun], [false, false])
      }
    }
  }

  func testASequenceStopsAtTheFirstStepThatDoesNotSucceed() {
    withoutHanging {
      for ending in [Outcome<Int>.failure(Oops.first), .cancelled] {
        let (first, last) = (HeldOperation<Int>(), Follower())
        let second = first.then { $0 + 1 }
        let sequence = SequenceOperation([first, second, last])
        serialQueue(sequence)
        try settle()
        try first.end(with: ending)
        XCTAssertEqual(summary(sequence.outcome), summary(ending))
        XCTAssertEqual([second.isFinished, last.isFinished, last.hasRun], [true, true, false])
      }
    }
  }

  func testALongSequenceRunsInOrderAndLetsGoOfItsSteps() {
    withoutHanging {
      let order = Locked<[Int]>([])
      weak var firstStep: Operation?
      func make() -> SequenceOperation {
        let steps = (0..<5_000).map { number in
          CompletionOperation { done in
            order.update { $0.append(number) }
            done()
          }
        }
        firstStep = steps[0]
        return SequenceOperation(steps)
      }
      let sequence = make()
      serialQueue(sequence)
      try eventually("It never finished.") { sequence.isFinished }
      XCTAssertEqual(order.value, Array(0..<5_000))
      XCTAssertNil(firstStep)
    }
  }

  /// Each number, written in base 3, is a script for a group of two sequences of two steps.
  func testEveryMixOfEndingsFinishesEveryStep() async {
    for script in 0..<81 {
      let digits = [1, 3, 9, 27].map { script / $0 % 3 }
      let steps = digits.map { digit in
        HeldOperation<Int> { step in
          if digit == 2 { step.cancel() }
          step.finish(with: digit == 1 ? .failure(Oops.first) : .success(0))
        }
      }
      let group = GroupOperation([0, 2].map { SequenceOperation([steps[$0], steps[$0 + 1]]) })
      let hasSucceeded = (try? await OperationQueue().run(group)) != nil
      let fails = [0, 2].contains { digits[$0] == 1 || (digits[$0] == 0 && digits[$0 + 1] == 1) }
      XCTAssertEqual(hasSucceeded, !fails, "\(digits)")
      XCTAssertEqual(steps.map(\.hasBegun), [true, digits[0] == 0, true, digits[2] == 0])
      XCTAssertTrue(steps.allSatisfy(\.isFinished))
    }
  }
}
