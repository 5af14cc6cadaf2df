import Interleavings

/// An actor that finds this has no executor made for it by the compiler.
extension Actor {
  public nonisolated var unownedExecutor: UnownedSerialExecutor { StandIn.Tasks.executor(of: self) }
}

extension MainActor {
  public static func assumeIsolated<T: Sendable>(
    _ operation: @MainActor () throws -> T, file: StaticString = #fileID, line: UInt = #line
  ) rethrows -> T {
    DispatchQueue.main.checkIsolated()
    return try withoutActuallyEscaping(operation) { operation in
      try unsafeBitCast(operation, to: (() throws -> T).self)()
    }
  }

  public static func preconditionIsolated(
    _ message: @autoclosure () -> String = "", file: StaticString = #fileID, line: UInt = #line
  ) {
    DispatchQueue.main.checkIsolated()
  }

  public static func assertIsolated(
    _ message: @autoclosure () -> String = "", file: StaticString = #fileID, line: UInt = #line
  ) {
    DispatchQueue.main.checkIsolated()
  }
}

extension Task {
  public func cancel() { StandIn.Tasks.cancel(self) }
  public var isCancelled: Bool { StandIn.Tasks.isCancelled(self) }
}

extension Task where Success == Never, Failure == Never {
  public static var isCancelled: Bool { StandIn.Tasks.isCancelled }
  public static func checkCancellation() throws {
    if isCancelled { throw _Concurrency.CancellationError() }
  }
  public static func yield() async { await StandIn.Tasks.yield() }

  public static func sleep(_ duration: UInt64) async { try? await sleep(nanoseconds: duration) }

  public static func sleep(nanoseconds duration: UInt64) async throws {
    try await sleep(for: .nanoseconds(duration))
  }

  public static func sleep<C: Clock>(
    for duration: C.Instant.Duration, tolerance: C.Instant.Duration? = nil,
    clock: C = ContinuousClock()
  ) async throws {
    try await clock.sleep(for: duration, tolerance: tolerance)
  }

  public static func sleep<C: Clock>(
    until deadline: C.Instant, tolerance: C.Instant.Duration? = nil, clock: C = ContinuousClock()
  ) async throws {
    try await clock.sleep(until: deadline, tolerance: tolerance)
  }
}

extension UnsafeCurrentTask {
  public func cancel() { StandIn.Tasks.cancel(self) }
}

extension TaskGroup {
  public func cancelAll() { StandIn.Tasks.cancel(self) }
}

extension ThrowingTaskGroup {
  public func cancelAll() { StandIn.Tasks.cancel(self) }
}

@available(macOS 14, iOS 17, *)
extension DiscardingTaskGroup {
  public func cancelAll() { StandIn.Tasks.cancel(self) }
}

@available(macOS 14, iOS 17, *)
extension ThrowingDiscardingTaskGroup {
  public func cancelAll() { StandIn.Tasks.cancel(self) }
}

// The signatures of these differ from the real ones, so Exploring renames each call.

public func exploredWithTaskCancellationHandler<T>(
  operation: () async throws -> T, onCancel handler: @Sendable () -> Void,
  isolation: isolated (any Actor)? = #isolation
) async rethrows -> T {
  try await withoutActuallyEscaping(handler) { body in
    _ = isolation
    let handler = StandIn.CancellationHandler(body)
    defer { handler.awaitEnd() }
    return try await withTaskCancellationHandler {
      _ = isolation
      handler.didInstall()
      defer { handler.willRemove() }
      return try await operation()
    } onCancel: {
      handler.cancel()
    }
  }
}

@_disfavoredOverload public func exploredWithTaskCancellationHandler<T>(
  handler: @Sendable () -> Void, operation: () async throws -> T
) async rethrows -> T {
  try await exploredWithTaskCancellationHandler(operation: operation, onCancel: handler)
}

public func exploredWithCheckedContinuation<T>(
  isolation: isolated (any Actor)? = #isolation, function: String = #function,
  _ body: (CheckedContinuation<T, Never>) -> Void
) async -> T {
  await StandIn.Continuation.suspend(isolation: isolation, body).get()
}

public func exploredWithCheckedThrowingContinuation<T>(
  isolation: isolated (any Actor)? = #isolation, function: String = #function,
  _ body: (CheckedContinuation<T, any Error>) -> Void
) async throws -> T {
  try await StandIn.Continuation.suspend(isolation: isolation, body).get()
}

public func exploredWithUnsafeContinuation<T>(
  isolation: isolated (any Actor)? = #isolation, _ body: (UnsafeContinuation<T, Never>) -> Void
) async -> T {
  await StandIn.Continuation.suspend(isolation: isolation, body).get()
}

public func exploredWithUnsafeThrowingContinuation<T>(
  isolation: isolated (any Actor)? = #isolation, _ body: (UnsafeContinuation<T, any Error>) -> Void
) async throws -> T {
  try await StandIn.Continuation.suspend(isolation: isolation, body).get()
}
