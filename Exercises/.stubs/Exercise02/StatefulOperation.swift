import Foundation

class StatefulOperation: Operation, @unchecked Sendable {
  enum State: String {
    case ready, executing, finished
  }

  // TODO: Notify the queue before and after each change.
  var state: State = .ready

  // TODO: Override the properties that the queue reads, and start().
}
