import AsyncOperations
import Foundation

struct Stalled: Error {}

final class StallGuard: ResultOperation<String>, @unchecked Sendable {
  typealias MakeWork =
    @Sendable (_ progress: @escaping @Sendable () -> Void) -> ResultOperation<String>

  private let limit: Duration
  private let clock: any Clock<Duration>
  private let makeWork: MakeWork

  init(limit: Duration, clock: any Clock<Duration>, makeWork: @escaping MakeWork) {
    self.limit = limit
    self.clock = clock
    self.makeWork = makeWork
    super.init()
  }

  // TODO: Override main(). Run the work, against a timer that starts again at each progress().
}
