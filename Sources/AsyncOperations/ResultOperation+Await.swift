import Foundation

extension ResultOperation {
  /// Waits, without a thread, until the operation has finished, and returns its value.
  ///
  /// Somebody must add the operation to a queue. Cancelling the waiting task cancels the operation,
  /// for everyone who waits for it, and the wait still lasts until it has really finished.
  ///
  /// - Throws: The operation's error, or `CancellationError`.
  public final var value: Success {
    get async throws {
      await withTaskCancellationHandler {
        // Only `onFinish` resumes, and it calls each handler exactly once.
        await withCheckedContinuation { continuation in onFinish { continuation.resume() } }
      } onCancel: {
        cancel()
      }
      return try (outcome ?? .failure(MissingResult())).get()
    }
  }
}

extension OperationQueue {
  /// Adds `operation` to this queue and waits for its ``ResultOperation/value``.
  ///
  /// ```swift
  /// let data = try await downloads.run(DownloadOperation(url))
  /// ```
  ///
  /// If the calling task has already been cancelled, the operation's work never begins.
  public func run<Success>(_ operation: ResultOperation<Success>) async throws -> Success {
    if Task.isCancelled { operation.cancel() }
    addOperation(operation)
    return try await operation.value
  }
}
