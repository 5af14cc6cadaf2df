import AsyncOperations
import Foundation

enum ServiceError: Error, Equatable {
  case unreachable
  case busy(retryAfter: Duration)
  case refused
}

struct GaveUp: Error {
  let errors: [ServiceError]
}

final class PoliteRetry: ResultOperation<String>, @unchecked Sendable {
  private let attempts: Int
  private let clock: any Clock<Duration>
  private let makeAttempt: @Sendable () -> ResultOperation<String>

  init(
    attempts: Int, clock: any Clock<Duration>,
    makeAttempt: @escaping @Sendable () -> ResultOperation<String>
  ) {
    self.attempts = attempts
    self.clock = clock
    self.makeAttempt = makeAttempt
    super.init()
  }

  // TODO: Override main(). Run an attempt, and let its outcome decide what comes next.
}
