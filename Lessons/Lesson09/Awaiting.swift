import AsyncOperations

func finished(_ operation: AsyncOperation) async {
  await withCheckedContinuation { continuation in
    operation.onFinish { continuation.resume() }
  }
}

func value<Success>(of operation: ResultOperation<Success>) async throws -> Success {
  await withTaskCancellationHandler {
    await finished(operation)
  } onCancel: {
    operation.cancel()
  }
  return try (operation.outcome ?? .cancelled).get()
}
