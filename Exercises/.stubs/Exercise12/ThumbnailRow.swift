import Foundation

enum RowState: Equatable {
  case empty, loading, failed
  case picture(Data)
}

final class ThumbnailRow: @unchecked Sendable {
  typealias Load = @Sendable (URL, @escaping @Sendable (Result<Data, any Error>) -> Void) -> UUID

  private let load: Load
  private let cancel: @Sendable (UUID) -> Void

  init(load: @escaping Load, cancel: @escaping @Sendable (UUID) -> Void) {
    self.load = load
    self.cancel = cancel
  }

  // TODO: Stage 5, for all that follows.
  var state: RowState { .empty }

  func show(_ url: URL) {}

  func clear() {}
}
