import Foundation

final class Scoreboard: @unchecked Sendable {
  private let onChange: @Sendable ([String: Int]) -> Void

  // TODO: Make reading safe while another thread updates.
  private(set) var scores: [String: Int] = [:]

  init(onChange: @escaping @Sendable ([String: Int]) -> Void) {
    self.onChange = onChange
  }

  func update(_ change: @escaping @Sendable (inout [String: Int]) -> Void) {
    // TODO: Apply the change as one step, then tell onChange.
  }
}
