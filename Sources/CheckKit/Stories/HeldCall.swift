/// An `async` call that returns when a story lets it.
public final class HeldCall<Value: Sendable>: @unchecked Sendable {
  /// How often `wait()` has been called.
  public private(set) var calls: Int = 0
  /// Whether its task was cancelled while it waited, or before.
  public private(set) var wasCancelled: Bool = false
  private var continuation: CheckedContinuation<Value, any Error>?

  public init() {}

  public var isWaiting: Bool { continuation != nil }

  public func wait() async throws -> Value {
    calls += 1
    return try await withTaskCancellationHandler {
      try await withCheckedThrowingContinuation { continuation = $0 }
    } onCancel: {
      wasCancelled = true
    }
  }

  public func end(with result: Result<Value, any Error>) {
    continuation.take()?.resume(with: result)
  }
}
