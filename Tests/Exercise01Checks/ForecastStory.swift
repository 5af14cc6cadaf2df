import CheckKit
import Foundation

@testable import class Exercise01.ForecastOperation

enum ForecastRule: CaseIterable { case temperature, waiting, failure, immediate, independence }

final class ForecastStory: Story<ForecastRule>, @unchecked Sendable {
  private var city: String = ""
  private var reply: Result<Int, any Error> = .success(0)
  private var isImmediate: Bool = false
  private var asked: [String] = []
  private var callback: (@Sendable (Result<Int, any Error>) -> Void)?
  private var shown: [Int?] = []
  private let next = Follower()
  private lazy var operation = ForecastOperation(
    city: city,
    service: { [self] city, callback in
      asked.append(city)
      if isImmediate { callback(reply) } else { self.callback = callback }
    }, show: { self.shown.append($0) })

  override class var ruleForSecondUse: ForecastRule? { .independence }

  override func begin() {
    city = choose(["Oslo", "", " São Paulo "])
    reply = choose(
      [21, 0, -40, 1000, .min, .max].map { .success($0) }, .failure,
      [.failure(Mishap()), .failure(CancellationError())])
    isImmediate = choose([false], .immediate, [true])
    tell(
      "It started a forecast for \(describe(city)).\(isImmediate ? " The service replied \(replyInWords) at once." : "")"
    )
    serialQueue(operation, next)
  }

  private var replyInWords: String { describe(reply).replacingOccurrences(of: "Swift.", with: "") }

  override var moves: [Move] {
    [Move(if: callback != nil, end), Move(.waiting, if: callback != nil, cancel)]
  }

  private func cancel() {
    tell("It cancelled the operation.")
    operation.cancel()
  }

  override func end() {
    guard let callback = callback.take() else { return }
    tell("The service replied \(replyInWords).")
    inBackground { [self] in callback(reply) }
  }

  override func compare() throws {
    try expect(asked, equals: [city], "The list of cities that the service was asked for")
    try expect(
      shown, equals: callback == nil ? [try? reply.get()] : [], "Then the list of what was shown")
    try under(.waiting) {
      try expect(next.hasRun, equals: callback == nil, "Whether the queue had moved on")
    }
  }
}
