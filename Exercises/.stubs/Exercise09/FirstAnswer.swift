import AsyncOperations
import Foundation

struct NoAnswer: Error {}

func firstAnswer(
  from mirrors: [ResultOperation<String>], on queue: OperationQueue
) async throws -> String {
  // TODO: Put the mirrors on the queue, and return the first value that any of them gives.
  ""
}
