import Foundation

extension Array where Element: Sendable {
  /// `map` on up to `width` threads, which may block. The first error stops new work.
  ///
  /// The caller's thread is one of them, so the work gets done even if no other can be started.
  @discardableResult
  package func parallelMap<Output: Sendable>(
    width: Int, _ transform: @escaping @Sendable (Element) throws -> Output
  ) throws -> [Output] {
    let waiting = Locked(indices)
    let results = Locked<[Result<Output, any Error>?]>(map { _ in nil })
    let workers = DispatchGroup()
    @Sendable func work() {
      while let index = waiting.update({ $0.popFirst() }) {
        let result = Result { try transform(self[index]) }
        if case .failure = result { waiting.value = 0..<0 }
        results.update { $0[index] = result }
      }
      workers.leave()
    }
    for _ in (0..<Swift.min(width, count)).dropFirst() {
      workers.enter()
      if !startSystemThread(stackSize: 1 << 23, work) { workers.leave() }
    }
    workers.enter()
    work()
    workers.wait()
    return try results.value.compactMap { try $0?.get() }
  }
}
