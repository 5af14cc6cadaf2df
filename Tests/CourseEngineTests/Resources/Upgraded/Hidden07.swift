import CheckKit
import Foundation

@testable import Exercise07

private final class HiddenJob: CancellableOperation, @unchecked Sendable {
  private let work: @Sendable (HiddenJob) -> Void

  init(work: @escaping @Sendable (HiddenJob) -> Void) {
    self.work = work
    super.init()
  }

  override func main() { work(self) }
}

final class Hidden07: ExploredChecks {
  func testRaces() throws {
    try check("Hidden: no races", points: 1, read: "Finish once") {
      let clock = Locked(ManualClock())
      clock.value.advance(by: .seconds(1))
      let operation = CancellableOperation()
      operation.observeFinish {}
      keepForEver(OperationQueue.withOwnThread())
      BaseClass(make: HiddenJob.init, finish: { $0.finish() }).expectNo(.unguardedState)
    }
  }
}
