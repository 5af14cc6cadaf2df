extension StandIn {
  /// Gives the notifications that take a key path their `Self`.
  public protocol KeyValueObserving {}
}

/// `\.isFinished` prefers these, and so names the base class's property however it is overridden.
extension StandIn.Operation: StandIn.KeyValueObserving {
  public func willChangeValue(
    for path: KeyPath<StandIn.Operation, Bool>, file: StaticString = #filePath, line: UInt = #line
  ) {
    willChangeValue(forKey: key(for: path), file: file, line: line)
  }

  public func didChangeValue(
    for path: KeyPath<StandIn.Operation, Bool>, file: StaticString = #filePath, line: UInt = #line
  ) {
    didChangeValue(forKey: key(for: path), file: file, line: line)
  }
}

extension StandIn.KeyValueObserving where Self: StandIn.Operation {
  @_disfavoredOverload public func willChangeValue<Value>(
    for path: KeyPath<Self, Value>, file: StaticString = #filePath, line: UInt = #line
  ) {
    willChangeValue(forKey: key(for: path), file: file, line: line)
  }

  @_disfavoredOverload public func didChangeValue<Value>(
    for path: KeyPath<Self, Value>, file: StaticString = #filePath, line: UInt = #line
  ) {
    didChangeValue(forKey: key(for: path), file: file, line: line)
  }
}

private func key<Root: StandIn.Operation, Value>(for path: KeyPath<Root, Value>) -> String {
  let known: [(path: KeyPath<Root, Bool>, key: String)] = [
    (\.isReady, "isReady"), (\.isExecuting, "isExecuting"), (\.isFinished, "isFinished"),
    (\.isCancelled, "isCancelled"),
  ]
  if let match = known.first(where: { $0.path == path }) { return match.key }
  // A path to a final or settable override equals none of those, yet may mean one of them.
  if Value.self == Bool.self, "\(path)".contains("<") {
    Run.current.giveUp(.unreadableKeyPath)
  }
  return "another property"
}
