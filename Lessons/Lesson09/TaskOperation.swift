import AsyncOperations

final class TaskOperation<Success: Sendable>: ResultOperation<Success>, @unchecked Sendable {
  private let work: @Sendable () async throws -> Success
  /// Stands for the system giving the processor to another thread.
  private let interruption: @Sendable () -> Void

  init(
    interruption: @escaping @Sendable () -> Void = {},
    work: @escaping @Sendable () async throws -> Success
  ) {
    (self.interruption, self.work) = (interruption, work)
  }

  override func main() {
    interruption()
    let task = Task {
      do {
        finish(with: .success(try await work()))
      } catch {
        finish(with: .failure(error))
      }
    }
    onCancel { task.cancel() }
  }
}
