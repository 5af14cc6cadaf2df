import Foundation

typealias Job = @Sendable () async throws -> Void

func runAll(_ jobs: [Job], on queue: OperationQueue) {
  for job in jobs { queue.addOperation(TaskOperation(work: job)) }
}

func runAll(_ jobs: [Job], width: Int) async throws {
  try await withThrowingTaskGroup(of: Void.self) { group in
    for (index, job) in jobs.enumerated() {
      if index >= width { try await group.next() }
      group.addTask { try await job() }
    }
    try await group.waitForAll()
  }
}
