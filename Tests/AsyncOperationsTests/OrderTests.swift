import AsyncOperations
import CheckKit
import TestSupport
import XCTest

/// What must have happened before a dependent starts, and what a queue learns of an operation.
final class OrderTests: XCTestCase {
  /// Holds a reminder between its reading of `isReady` and Foundation's storing of the answer.
  func testAnOldReadyIsNeverStoredOverANewDependency() {
    withoutHanging {
      let (over, running, dependent) = (AsyncOperation(), HeldOperation<Int>(), SlowToAnswer())
      over.start()
      running.start()
      dependent.addDependency(over)
      dependent.holdsAnswerAfter.value = 1
      XCTAssertTrue(dependent.isReady)
      try settle()
      dependent.holdsAnswerAfter.value = -1
      let queue = serialQueue(suspended: true)
      let isAdded = inBackground {
        dependent.addDependency(running)
        queue.addOperation(dependent)
      }
      try settle()
      dependent.gate.open()
      try eventually("The dependency was never added.") { isAdded.value }
      try settle()
      queue.isSuspended = false
      try settle()
      XCTAssertFalse(dependent.isFinished)
      try running.end(with: .success(1))
      XCTAssertTrue(dependent.isFinished)
    }
  }

  func testADependentOfAnyClassWaitsForEveryFinishHandler() {
    withoutHanging {
      for dependent in [AsyncOperation(), Follower()] {
        let gate = Gate()
        // It finishes on another thread, and its queue looks at it while the handler is running.
        let isInHandler = DispatchSemaphore(value: 0)
        let source = HeldOperation<Int> { source in
          inBackground { source.finish(with: .success(1)) }
          isInHandler.wait()
        }
        dependent.addDependency(source)
        source.onFinish {
          XCTAssertTrue(source.isFinished)
          isInHandler.signal()
          gate.wait()
        }
        OperationQueue().addOperations([source, dependent], waitUntilFinished: false)
        try settle()
        XCTAssertFalse(dependent.isFinished)
        gate.open()
        try eventually("The dependent never ran.") { dependent.isFinished }
      }
    }
  }

  func testAQueuesProgressCountsWhatItRanWhenThatHasEnded() {
    withoutHanging {
      let (held, cancelled, queue) = (HeldOperation<Int>(), AsyncOperation(), OperationQueue())
      queue.maxConcurrentOperationCount = 1
      queue.progress.totalUnitCount = 10
      cancelled.cancel()
      queue.addOperations([AsyncOperation(), cancelled, held], waitUntilFinished: false)
      try settle()
      XCTAssertEqual(queue.progress.completedUnitCount, 1)
      try held.end(with: .success(1))
      XCTAssertEqual(queue.progress.completedUnitCount, 2)
    }
  }

  func testGrandchildrenInheritTheQualityOfServiceOfTheParentOrItsQueue() {
    withoutHanging {
      for isOwn in [true, false] {
        let (seen, queue) = (Locked<QualityOfService?>(nil), OperationQueue())
        let child = CompletionOperation { done in
          seen.value = OperationQueue.current?.qualityOfService
          done()
        }
        let task = TaskOperation { Task.currentPriority }
        let group = GroupOperation([SequenceOperation([child, task])])
        if isOwn { group.qualityOfService = .utility } else { queue.qualityOfService = .utility }
        queue.addOperations([group], waitUntilFinished: true)
        XCTAssertEqual(seen.value, .utility)
        XCTAssertEqual(task.outcome?.value, .utility)
      }
    }
  }
}

private final class SlowToAnswer: AsyncOperation, @unchecked Sendable {
  /// How many reads pass before one is held.
  let holdsAnswerAfter = Locked(-1)
  let gate = Gate()

  override var isReady: Bool {
    let isHeld = holdsAnswerAfter.update { count in
      defer { count -= 1 }
      return count == 0
    }
    defer { if isHeld { gate.wait() } }
    return super.isReady
  }
}
