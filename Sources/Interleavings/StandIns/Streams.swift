extension StandIn {
  public struct AsyncStream<Element>: AsyncSequence, Unwatched, @unchecked Sendable {
    public typealias Storage = StreamStorage<Element, Never>

    public struct Continuation: Hashable, Unwatched, Sendable {
      public typealias BufferingPolicy = Storage.BufferingPolicy
      public typealias YieldResult = Storage.YieldResult
      public enum Termination: Hashable, Sendable { case finished, cancelled }

      fileprivate let storage: Storage

      public var onTermination: (@Sendable (Termination) -> Void)? {
        get { storage.handler as? @Sendable (Termination) -> Void }
        nonmutating set {
          storage.setHandler(newValue) { isCancelled, _ in
            newValue?(isCancelled ? .cancelled : .finished)
          }
        }
      }

      @discardableResult public func yield(_ value: Element) -> YieldResult { storage.yield(value) }
      @discardableResult public func yield() -> YieldResult where Element == Void { yield(()) }
      @discardableResult public func yield(with result: Result<Element, Never>) -> YieldResult {
        yield(result.get())
      }
      public func finish() { storage.finish() }
    }

    public struct Iterator: AsyncIteratorProtocol {
      fileprivate let source: Storage.Source
      public mutating func next() async -> Element? { try? await source.next() }
      public mutating func next(isolation actor: isolated (any Actor)?) async -> Element? {
        try? await source.wrappedNext().value
      }
    }

    private let source: Storage.Source

    public init(
      _ type: Element.Type = Element.self, bufferingPolicy: Storage.BufferingPolicy = .unbounded,
      _ build: (Continuation) -> Void
    ) {
      let storage = Storage(bufferingPolicy, allowsManyReaders: true)
      source = Storage.Source(storage)
      build(Continuation(storage: storage))
    }

    @preconcurrency public init(
      unfolding produce: @escaping @Sendable () async -> Element?,
      onCancel: (@Sendable () -> Void)? = nil
    ) {
      source = Storage.Source(unfolding: produce) { onCancel?() }
    }

    public static func makeStream(
      of type: Element.Type = Element.self, bufferingPolicy: Storage.BufferingPolicy = .unbounded
    ) -> (stream: Self, continuation: Continuation) {
      var continuation: Continuation!
      let stream = Self(bufferingPolicy: bufferingPolicy) { continuation = $0 }
      return (stream, continuation)
    }

    public func makeAsyncIterator() -> Iterator { Iterator(source: source) }
  }

  public struct AsyncThrowingStream<Element, Failure: Error>: AsyncSequence, Unwatched,
    @unchecked Sendable
  {
    public typealias Storage = StreamStorage<Element, Failure>

    public struct Continuation: Hashable, Unwatched, Sendable {
      public typealias BufferingPolicy = Storage.BufferingPolicy
      public typealias YieldResult = Storage.YieldResult
      public enum Termination: Sendable {
        case finished(Failure?)
        case cancelled
      }

      fileprivate let storage: Storage

      public var onTermination: (@Sendable (Termination) -> Void)? {
        get { storage.handler as? @Sendable (Termination) -> Void }
        nonmutating set {
          storage.setHandler(newValue) { isCancelled, error in
            newValue?(isCancelled ? .cancelled : .finished(error))
          }
        }
      }

      @discardableResult public func yield(_ value: Element) -> YieldResult { storage.yield(value) }
      @discardableResult public func yield() -> YieldResult where Element == Void { yield(()) }
      public func finish(throwing error: Failure? = nil) { storage.finish(throwing: error) }

      @discardableResult public func yield(with result: Result<Element, Failure>) -> YieldResult {
        if case .success(let value) = result { return yield(value) }
        if case .failure(let error) = result { finish(throwing: error) }
        return .terminated
      }
    }

    public struct Iterator: AsyncIteratorProtocol {
      fileprivate let source: Storage.Source
      public mutating func next() async throws -> Element? { try await source.next() }
      public mutating func next(isolation actor: isolated (any Actor)?) async throws(Failure)
        -> Element?
      {
        do { return try await source.wrappedNext().value } catch { throw error as! Failure }
      }
    }

    private let source: Storage.Source

    public init(
      _ type: Element.Type = Element.self, bufferingPolicy: Storage.BufferingPolicy = .unbounded,
      _ build: (Continuation) -> Void
    ) where Failure == any Error {
      let storage = Storage(bufferingPolicy, allowsManyReaders: false)
      source = Storage.Source(storage)
      build(Continuation(storage: storage))
    }

    @preconcurrency public init(unfolding produce: @escaping @Sendable () async throws -> Element?)
    where Failure == any Error {
      source = Storage.Source(unfolding: produce) {}
    }

    public static func makeStream(
      of type: Element.Type = Element.self, throwing failure: Failure.Type = Failure.self,
      bufferingPolicy: Storage.BufferingPolicy = .unbounded
    ) -> (stream: Self, continuation: Continuation) where Failure == any Error {
      var continuation: Continuation!
      let stream = Self(bufferingPolicy: bufferingPolicy) { continuation = $0 }
      return (stream, continuation)
    }

    public func makeAsyncIterator() -> Iterator { Iterator(source: source) }
  }
}
