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

func checkDelivery(_ make: @escaping MakeDelivery) throws {
  // TODO: Make deliveries with couriers of your own. Throw if one of them breaks a promise.
}
