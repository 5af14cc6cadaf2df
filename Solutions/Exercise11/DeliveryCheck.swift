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

/// Tries each path with a new delivery, because an operation can run only once.
func checkDelivery(_ make: @escaping MakeDelivery) throws {
  for reply in [Receipt.delivered, .lost, .recalled] {
    try checkReply(reply, make)
    try checkImmediateReply(reply, make)
    try checkCancelWhileWaiting(reply, make)
  }
  try checkCancelBeforeStart(make)
}

/// Checks promises 1 to 3. It holds back the reply, because finishing early is visible only then.
private func checkReply(_ reply: Receipt, _ make: MakeDelivery) throws {
  let service = HeldService<String, Receipt>("the courier")
  let delivery = make("books", Courier(send: service.call))
  let probe = FinishProbe(delivery) { delivery.receipt == reply }
  try settle()
  try expect(service.requests.isEmpty, "It sent the parcel before it was started.")

  serialQueue(delivery)
  try service.awaitCalls()
  try expect(service.requests == ["books"], "It should have sent its parcel, once.")
  try expect(!delivery.isFinished, "It finished before the reply.")

  service.reply(reply)
  try expect(probe.value(else: "It never finished."), "It finished without the right receipt.")
  try expect(service.requests.count == 1, "It sent its parcel again after the reply.")
}

/// Checks promise 4. It needs its own courier, because a `HeldService` never replies at once.
private func checkImmediateReply(_ reply: Receipt, _ make: MakeDelivery) throws {
  let sends = Locked(0)
  let courier = Courier(send: { _, callback in
    sends.update { $0 += 1 }
    callback(reply)
  })
  let delivery = make("tea", courier)
  let probe = FinishProbe(delivery) { delivery.receipt }
  serialQueue(delivery)
  let receipt = try probe.value(else: "It missed a reply that came at once.")
  try expect(receipt == reply, "It lost a receipt that came at once.")
  try expect(sends.value == 1, "It sent its parcel again after a reply that came at once.")
}

/// Checks promise 5. It looks between the cancel and the reply, when the delivery must still wait.
private func checkCancelWhileWaiting(_ reply: Receipt, _ make: MakeDelivery) throws {
  let service = HeldService<String, Receipt>("the courier")
  let recalls = Locked(0)
  let delivery = make("vase", Courier(send: service.call, recall: { recalls.update { $0 += 1 } }))
  let probe = FinishProbe(delivery) { reply == delivery.receipt }
  serialQueue(delivery)
  try service.awaitCalls()

  delivery.cancel()
  try settle()
  try expect(recalls.value == 1, "It should have recalled the parcel, once.")
  try expect(!delivery.isFinished, "It finished while the parcel was still on its way.")

  service.reply(reply, to: 0)
  try expect(probe.value(else: "It never finished after a cancel."), "It lost its receipt.")
  try expect(recalls.value <= 1, "It recalled the parcel again after the reply.")
  try expect(service.requests == ["vase"], "It sent its parcel again after the cancel.")
}

/// Checks each part of promise 6, because a class can break any one alone.
private func checkCancelBeforeStart(_ make: MakeDelivery) throws {
  let service = HeldService<String, Receipt>("the courier")
  let delivery = make("cake", Courier(send: service.call))
  delivery.cancel()
  try settle()
  try expect(!delivery.isFinished, "It finished before it was started.")
  serialQueue(delivery)
  try settle()
  try expect(service.requests.isEmpty, "It sent a parcel that had been cancelled.")
  try expect(delivery.isFinished, "It was cancelled before its start, and never finished.")
}
