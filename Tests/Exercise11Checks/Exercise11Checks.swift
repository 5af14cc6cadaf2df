import CheckKit

@testable import func Exercise11.checkDelivery

final class Exercise11Checks: ExerciseChecks {
  func testAccepts() throws {
    try check(
      "It accepts the right classes, but not everything", points: 2, read: "Two kinds of waiting"
    ) {
      for _ in 1...3 { try expectToCatch(.neverFinishes) }
    }
  }

  func testSending() throws {
    try check("It notices what is sent, and when", points: 1, read: "Hold the reply") {
      try expectToCatch(.sendsInInit, .sendsTwice, .sendsAnother)
    }
  }

  func testFinishing() throws {
    try check("It catches finishing too early, or never", points: 2, read: "Hold the reply") {
      try expectToCatch(.finishesEarly, .stallsWhenLost)
    }
  }

  func testReceipt() throws {
    try check("It catches a wrong or late receipt", points: 2, read: "Look at the very moment") {
      try expectToCatch(.hidesLoss, .storesLate)
    }
  }

  func testImmediateReply() throws {
    try check("It tries a courier that replies at once", points: 1, read: "Walk every path") {
      try expectToCatch(.missesImmediateReply, .dropsImmediateReceipt)
    }
  }

  func testCancelWhileWaiting() throws {
    try check("It cancels a delivery that is under way", points: 1, read: "Walk every path") {
      try expectToCatch(.neverRecalls, .recallsTwice, .cancelFinishes)
    }
  }

  func testCancelBeforeStart() throws {
    try check("It cancels a delivery that has not started", points: 1, read: "Walk every path") {
      try expectToCatch(.worksAfterCancel, .cancelledNeverFinishes)
    }
  }
}

/// A rejection means something only from a check that accepts the right classes, so they go first.
private func expectToCatch(_ flaws: Flaw...) throws {
  for pace in Machine.Pace.allCases {
    guard let complaint = verdict(on: nil, at: pace) else { continue }
    throw CheckFailure(
      """
      Gave your check a right class that \(pace.rawValue). It should have been accepted, but your \
      check said: \(complaint)
      """)
  }
  for flaw in flaws {
    let missed = Machine.Pace.allCases.filter { verdict(on: flaw, at: $0) == nil }
    guard let pace = missed.first else { continue }
    let when = missed == Machine.Pace.allCases ? "" : " when it \(pace.rawValue)"
    throw CheckFailure(
      """
      Gave your check a broken class that \(flaw.rawValue). Your check should have thrown, but the \
      class gets through\(when).
      """)
  }
}

/// What the student's check holds against a class, if anything.
private func verdict(on flaw: Flaw?, at pace: Machine.Pace) -> String? {
  let machine = Machine(pace)
  return complaint(catchUp: machine.catchUp) {
    try checkDelivery { Suspect($0, $1, flaw: flaw, on: machine) }
  }
}
