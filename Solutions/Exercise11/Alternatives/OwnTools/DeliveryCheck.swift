import CheckKit
import Foundation

enum Receipt {
  case delivered, lost, recalled
}

struct Courier: Sendable {
  var send: @Sendable (_ parcel: String, _ reply: @escaping @Sendable (Receipt) -> Void) -> Void
  var recall: @Sendable () -> Void = {}
}

protocol Delivery: Operation, Sendable {
  var receipt: Receipt? { get }
}

typealias MakeDelivery = @Sendable (_ parcel: String, Courier) -> any Delivery

private struct Mismatch: Error {}

/// Logs everything that happens, and compares each log with the expected one.
func checkDelivery(_ make: @escaping MakeDelivery) throws {
  func story(_ script: String..., with receipt: Receipt = .lost, atOnce: Bool = false) throws
    -> [String]
  {
    let log = Locked<[String]>([])
    let callback = Locked<(@Sendable (Receipt) -> Void)?>(nil)
    let write: @Sendable (String) -> Void = { line in log.update { $0.append(line) } }
    let courier = Courier(
      send: { parcel, reply in
        write("sent \(parcel)")
        if atOnce { reply(receipt) } else { callback.value = reply }
      }, recall: { write("recalled") })
    let delivery = make("hat", courier)
    delivery.completionBlock = {
      let receipt = delivery.receipt.map { receipt in "\(receipt)" }
      write("done \(receipt ?? "-")")
    }
    for action in script {
      try settle()
      write(delivery.isFinished ? "too soon" : action)
      guard !delivery.isFinished else { break }
      switch action {
      case "start": OperationQueue().addOperation(delivery)
      case "cancel": delivery.cancel()
      default: callback.value?(receipt)
      }
    }
    try settle()
    return log.value
  }

  for receipt in [Receipt.delivered, .lost, .recalled] {
    let (start, end) = (["start", "sent hat"], ["done \(receipt)"])
    guard try story("start", "reply", with: receipt) == start + ["reply"] + end,
      try story("start", "cancel", "reply", with: receipt) == start + [
        "cancel", "recalled", "reply",
      ] + end,
      try story("start", with: receipt, atOnce: true) == start + end
    else { throw Mismatch() }
  }
  guard try story("cancel", "start") == ["cancel", "start", "done -"] else { throw Mismatch() }
}
