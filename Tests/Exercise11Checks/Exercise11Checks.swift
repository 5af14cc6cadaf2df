import CheckKit

@testable import enum Exercise11.Receipt
@testable import func Exercise11.checkDelivery

final class Exercise11Checks: ExploredChecks {
  func testAccepts() throws {
    try check(
      "It accepts the right classes, but not everything", points: 2, read: "Two kinds of waiting"
    ) {
      for _ in 1...3 { try expectToCatch(.neverFinishes) }
      if let complaint = verdict(on: nil, at: .slow, with: .hidesExecuting) {
        throw CheckFailure(
          """
          The course gave your check a class that keeps all six promises, but whose isExecuting \
          is always false. Your check should have accepted it, but it said: \(complaint)
          """)
      }
    }
  }

  func testSending() throws {
    try check("It notices what is sent, and when", points: 1, read: "Hold the reply") {
      try expectToCatch(
        .sendsInInit, .sendsUnprompted, .sendsTwice, .sendsAnother, withEachReply: .sendsAfterReply)
    }
  }

  func testFinishing() throws {
    try check("It catches finishing too early, or never", points: 2, read: "Hold the reply") {
      try expectToCatch(.finishesEarly, withEachReply: .stalls)
    }
  }

  func testReceipt() throws {
    try check("It catches a wrong or late receipt", points: 2, read: "Look at the very moment") {
      try expectToCatch(
        .storesLate, withEachReply: .hasWrongReceipt, .storesLate, .dropsReceipt, .correctsLate)
    }
  }

  func testImmediateReply() throws {
    try check("It tries a courier that replies at once", points: 1, read: "Walk every path") {
      try expectToCatch(
        withEachReply: .missesImmediateReply, .sendsAfterImmediateReply, .hasWrongImmediateReceipt,
        .dropsImmediateReceipt,
        .storesImmediateReceiptLate, .correctsImmediateReceiptLate)
    }
  }

  func testCancelWhileWaiting() throws {
    try check("It cancels a delivery that is under way", points: 1, read: "Walk every path") {
      try expectToCatch(
        .neverRecalls, .recallsLate, .recallsTwice, .sendsAfterCancel, .cancelFinishes,
        withEachReply: .stallsAfterCancel, .dropsReceiptAfterCancel, .storesLateAfterCancel,
        .hasWrongReceiptAfterCancel, .recallsAfterReply, .sendsAfterCancelAndReply,
        .correctsLateAfterCancel)
    }
  }

  func testCancelBeforeStart() throws {
    try check("It cancels a delivery that has not started", points: 1, read: "Walk every path") {
      try expectToCatch(
        .worksAfterCancel, .worksLateAfterCancel, .cancelledNeverFinishes, .finishesUnstarted)
    }
  }
}

/// Tries the correct classes first, because a check that rejects them proves nothing by rejecting
/// a broken one.
private func expectToCatch(_ flaws: Flaw..., withEachReply others: Flaw...) throws {
  for pace in Machine.Pace.allCases {
    guard let complaint = verdict(on: nil, at: pace) else { continue }
    let isAlways = Machine.Pace.allCases.allSatisfy { verdict(on: nil, at: $0) == complaint }
    let tooEarly =
      "call settle() before you look, and make a FinishProbe before the class can finish."
    throw CheckFailure(
      """
      The course gave your check a correct class\(isAlways ? "" : " that \(pace.rawValue)"). Your \
      check should have accepted it, but it said: \(complaint)
      \(isAlways ? "Do the promises require that, on this path? If they do," : "It looks too early:") \(tooEarly)
      """
    )
  }
  let missed = flaws.compactMap(missAtSomePace) + others.compactMap(missForSomeReply)
  let count = flaws.count + others.count
  let share = count == 1 ? "this one" : "\(missed.count) of the \(count) that it was given here"
  let rest = missed.count > 3 ? ["- And \(missed.count - 3) more."] : []
  let list = missed.prefix(3).map { "- A class that \($0)." } + rest
  try expect(
    missed.isEmpty,
    "Your check should throw for each broken class, but it accepts \(share):\n"
      + list.joined(separator: "\n"))
}

/// The flaw in words, if the student's check misses it.
private func missAtSomePace(_ flaw: Flaw) -> String? {
  let missed = Machine.Pace.allCases.filter { pace in verdict(on: flaw, at: pace) == nil }
  guard let pace = missed.first else { return nil }
  return flaw.rawValue + (missed == Machine.Pace.allCases ? "" : ", and \(pace.rawValue)")
}

private func missForSomeReply(_ flaw: Flaw) -> String? {
  let tries = zip([Receipt.delivered, .lost, .recalled], Machine.Pace.allCases)
  let missed = tries.first { reply, pace in verdict(on: flaw, after: reply, at: pace) == nil }
  return missed.map { reply, _ in "\(flaw.rawValue). It does that only for the reply .\(reply)" }
}

/// Why the student's check rejects a class, or `nil` if it accepts the class.
private func verdict(
  on flaw: Flaw?, after reply: Receipt? = nil, at pace: Machine.Pace,
  with habit: Wrapper.Habit? = nil
) -> String? {
  let machine = Machine(pace)
  let habit = flaw == .finishesUnstarted ? .finishesUnstarted : habit
  return complaint(catchUp: machine.catchUp) {
    try checkDelivery { parcel, courier in
      let suspect = Suspect(parcel, courier, flaw: flaw, after: reply, on: machine)
      return habit.map { Wrapper(suspect, that: $0, on: machine) } ?? suspect
    }
  }
}
