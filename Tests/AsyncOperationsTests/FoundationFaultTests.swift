import AsyncOperations
import CheckKit
import TestSupport
import XCTest

/// Each of these crashes, hangs or leaks on Linux with a subclass that has no repairs.
final class FoundationFaultTests: XCTestCase {
  private static func dependencies() -> [Operation] { [AsyncOperation(), BlockOperation {}] }

  func testACancelledDependentMayBeFreedBeforeItsDependencyFinishes() {
    withoutHanging {
      for dependency in Self.dependencies() {
        let freed = (0..<50).map { _ in Locked(false) }
        for (index, isFreed) in freed.enumerated() {
          let dependent = Tally { [captured = Captured(isFreed)] _ in
            withExtendedLifetime(captured) {}
          }
          dependent.addDependency(dependency)
          dependent.cancel()
          if index.isMultiple(of: 2) { dependent.start() }
        }
        try eventually("A cancelled dependent was kept.") { freed.allSatisfy(\.value) }
        serialQueue(dependency)
        try eventually("The dependency never finished.") { dependency.isFinished }
      }
    }
  }

  func testRemovingAnUnfinishedDependencyLetsItRun() {
    withoutHanging {
      for removed in Self.dependencies() {
        let (dependent, kept) = (AsyncOperation(), AsyncOperation())
        for dependency in [removed, kept, removed] { dependent.addDependency(dependency) }
        XCTAssertEqual(dependent.dependencies, [removed, kept])
        serialQueue(dependent)
        dependent.removeDependency(removed)
        try settle()
        XCTAssertEqual(dependent.dependencies, [kept])
        XCTAssertFalse(dependent.isReady)
        dependent.removeDependency(kept)
        try eventually("It never became ready.") { dependent.isFinished }
        removed.start()
      }
    }
  }

  func testADependencyThatHasAlreadyFinishedHoldsNothingUp() {
    for dependency in Self.dependencies() {
      dependency.start()
      let dependent = AsyncOperation()
      dependent.addDependency(dependency)
      XCTAssertTrue(dependent.isReady)
    }
  }

  func testACompletionBlockThatCapturesItsOperationIsCleared() {
    withoutHanging {
      let (isFreed, calls) = (Locked(false), Locked(0))
      do {
        let operation = Tally { [captured = Captured(isFreed)] in
          withExtendedLifetime(captured) {}
          $0.finish()
        }
        operation.completionBlock = { calls.update { $0 += operation.finishes.value } }
        serialQueue(operation)
      }
      try eventually("The operation leaked.") { isFreed.value }
      XCTAssertEqual(calls.value, 1)
    }
  }

  func testBecomingReadyDuringAddOperationIsNotLost() {
    withoutHanging {
      let (dependency, dependent) = (AsyncOperation(), Overtaken())
      dependent.addDependency(dependency)
      dependent.afterNextLook.value = { dependency.start() }
      OperationQueue().addOperation(dependent)
      try eventually("The queue missed that it had become ready.") { dependent.isFinished }
    }
  }
}

/// Lets something happen between the queue's reading of `isReady` and its use of the answer.
private final class Overtaken: AsyncOperation, @unchecked Sendable {
  let afterNextLook = Locked<(@Sendable () -> Void)?>(nil)

  override var isReady: Bool {
    defer { afterNextLook.update { $0.take() }?() }
    return super.isReady
  }
}
