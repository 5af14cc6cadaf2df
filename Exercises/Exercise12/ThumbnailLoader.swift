import AsyncOperations
import Foundation

enum Urgency {
  case prefetch, visible
}

final class ThumbnailLoader: @unchecked Sendable {
  typealias Completion = @Sendable (Result<Data, any Error>) -> Void

  init(width: Int, cacheBytes: Int, download: @escaping @Sendable (URL) -> ResultOperation<Data>) {
    // TODO: Stage 1. Keep what you need, and set up a queue.
  }

  /// Returns a ticket, which names this one request.
  func load(_ url: URL, urgency: Urgency, completion: @escaping Completion) -> UUID {
    // TODO: Stage 1, and again in stages 2 to 4.
    UUID()
  }

  func cancel(_ ticket: UUID) {
    // TODO: Stage 2.
  }

  func setUrgency(_ urgency: Urgency, of ticket: UUID) {
    // TODO: Stage 3.
  }
}
