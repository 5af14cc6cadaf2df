import Foundation

final class StopSignal: @unchecked Sendable {
  func onStop(_ handler: @escaping @Sendable () -> Void) {
    // TODO: Keep the handler for later, unless it is already too late.
  }

  func stop() {
    // TODO: Call the handlers that are waiting.
  }
}
