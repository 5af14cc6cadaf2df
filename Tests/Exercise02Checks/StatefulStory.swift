import CheckKit
import Foundation

@testable import class Exercise02.StatefulOperation

enum StatefulRule: CaseIterable { case notifying }

final class StatefulStory: StateStory<StatefulRule>, @unchecked Sendable {
  private let subject = StatefulOperation()
  private let states: [String: StatefulOperation.State] = [
    "ready": .ready, "executing": .executing, "finished": .finished,
  ]

  override var operation: Operation { subject }
  override var state: String {
    get { states.first { $0.value == subject.state }?.key ?? "" }
    set { subject.state = states[newValue] ?? .ready }
  }
}
