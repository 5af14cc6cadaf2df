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
    // TODO: Ask the question.
  }

  func answer(_ isYes: Bool) {
    // TODO: If the question is open, store the answer and finish.
  }
}
