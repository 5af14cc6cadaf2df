import Foundation

final class ConfirmationOperation: StatefulOperation, @unchecked Sendable {
  private let question: String
  private let ask: @Sendable (String) -> Void
  private(set) var isConfirmed: Bool?

  init(question: String, ask: @escaping @Sendable (String) -> Void) {
    self.question = question
    self.ask = ask
    super.init()
  }

  override func main() {
    ask(question)
  }

  func answer(_ isYes: Bool) {
    // Finishing before the queue has started the operation can crash the queue.
    guard state == .executing else { return }
    // Stored first, because a dependent may read it the moment the state changes.
    isConfirmed = isYes
    state = .finished
  }
}
