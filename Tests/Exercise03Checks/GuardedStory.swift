import CheckKit
import Foundation

@testable import class Exercise03.GuardedOperation

enum GuardedRule: CaseIterable { case notifying }

final class GuardedStory: StateStory<GuardedRule>, @unchecked Sendable {
  private let subject = GuardedOperation()
  private let states: [String: GuardedOperation.State] = [
    "ready": .ready, "executing": .executing, "finished": .finished,
  ]

  override var operation: Operation { subject }
  override var state: String {
    get { states.first { $0.value == subject.state }?.key ?? "" }
    set { subject.state = states[newValue] ?? .ready }
  }

  override func begin() {
    super.begin()
    guard choose([false, true]) else { return }
    tell("In each notification, its observer waits for another thread that reads the state.")
    observer.onNotification = { [self] in
      observer.waitForReader()
      onAnotherThread { _ = self.state }
    }
  }
}
