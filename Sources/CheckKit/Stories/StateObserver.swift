import Foundation

/// In a story, hears an operation's notifications as an observer on Apple's platforms would.
public final class StateObserver: @unchecked Sendable {
  /// Called from inside each notification.
  public var onNotification: () -> Void = {}
  /// How often it has heard that the operation has finished.
  public private(set) var finishes: Int = 0
  private let operation: Operation
  private var known: [String: Bool] = ["isExecuting": false, "isFinished": false]
  private var heard: [(key: String, isBefore: Bool, value: Bool)] = []

  public init(_ operation: Operation) {
    self.operation = operation
    for key in ["isReady", "isExecuting", "isFinished"] {
      observe(key, of: operation) { [self] isBefore in
        if known[key] != nil { heard.append((key, isBefore, value(of: key))) }
        if key == "isFinished", !isBefore, operation.isFinished { finishes += 1 }
        onNotification()
      }
    }
  }

  private func value(of key: String) -> Bool {
    key == "isFinished" ? operation.isFinished : operation.isExecuting
  }

  /// Throws unless each change since the last call had both its notifications.
  public func expectNotifications() throws {
    for (key, old) in known.sorted(by: { $0.key < $1.key }) where value(of: key) != old {
      try expect(
        heard.contains { $0 == (key, true, old) },
        "\(key) became \(!old), but willChangeValue(forKey: \"\(key)\") did not come before that.")
      try expect(
        heard.contains { $0 == (key, false, !old) },
        "\(key) became \(!old), but didChangeValue(forKey: \"\(key)\") did not come after that.")
      known[key] = !old
    }
    heard = []
  }

  /// Has another thread read the operation's properties, and waits for it.
  public func waitForReader() {
    onAnotherThread { [operation] in
      _ = (operation.isReady, operation.isExecuting, operation.isFinished, operation.isCancelled)
    }
  }
}
