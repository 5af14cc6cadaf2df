import Foundation

/// Where a story makes a call. The raw value ends the sentence that tells of the call.
public enum CallingThread: String, CaseIterable, Sendable {
  case background = ""
  case main = ", on the main thread"

  /// Starts `call` there, and doesn't wait for it.
  public func run(_ call: @escaping @Sendable () -> Void) {
    if self == .main { DispatchQueue.main.async(execute: call) } else { inBackground(call) }
  }
}
