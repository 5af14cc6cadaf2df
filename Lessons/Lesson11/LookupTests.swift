import Foundation
import LessonKit

func sleepingTest(of lookup: Lookup, sleep: (_ seconds: Double) -> Void) throws {
  OperationQueue().addOperation(lookup)
  sleep(0.2)
  try expect(lookup.isFinished, "it didn't finish")
  try expect(lookup.result == 42, "it has no result")
}

func heldTest(of version: Lookup.Version) throws {
  let service = HeldService()
  let lookup = Lookup(version, service: service.call)
  OperationQueue().addOperation(lookup)
  settle()
  try expect(service.calls == 1, "it didn't ask once")
  try expect(!lookup.isFinished, "it finished before the reply")

  service.reply(42)
  settle()
  try expect(lookup.isFinished, "it didn't finish after the reply")
  try expect(lookup.result == 42, "it has no result")
}

func probingTest(of version: Lookup.Version) throws {
  let lookup = Lookup(version) { reply in reply(42) }
  let seen = Locked<Int?>(nil)
  lookup.onFinish { seen.value = lookup.result }
  OperationQueue().addOperation(lookup)
  settle()
  try expect(seen.value == 42, "it had no result when it finished")
}
