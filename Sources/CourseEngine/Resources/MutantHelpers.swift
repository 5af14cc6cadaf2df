// Added to the end of each mutant.

private func unguarded<T>(_ body: () throws -> T) rethrows -> T { try body() }

private func elsewhere(@_implicitSelfCapture _ body: @escaping () -> Void) {
  nonisolated(unsafe) let body = body
  DispatchQueue.global().async { body() }
}
