import Foundation

class CancellableOperation: Operation, @unchecked Sendable {
  // TODO: Private state, the properties that the queue reads, and start().

  func finish() {
    // TODO: Tell the queue, once.
  }
}
