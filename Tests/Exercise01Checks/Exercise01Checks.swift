import CheckKit
import Foundation

@testable import class Exercise01.ForecastOperation

final class Exercise01Checks: ExerciseChecks {
  func testShowsTheTemperature() throws {
    try check("It shows the temperature for its city", points: 1, read: "Wait in main()") {
      let forecast = try Forecast.started()
      forecast.service.reply(.success(-4))
      try eventually("Replied with -4, but show was never called.") {
        !forecast.shown.value.isEmpty
      }
      try settle()
      try expect(forecast.service.requests, equals: ["Oslo"], "The cities asked about")
      try expect(forecast.shown.value, equals: [-4], "After a reply of -4, the values shown")
    }
  }

  func testHoldsTheQueue() throws {
    try check("The queue waits for the reply", points: 3, read: "Wait in main()") {
      let forecast = try Forecast.started()
      try expect(
        !forecast.next.hasRun,
        """
        Put the operation on a queue of width 1 and held back the service's reply. The next \
        operation should have waited, but it ran.
        """)
      forecast.service.reply(.success(12))
      try forecast.awaitNext("Replied with 12")
    }
  }

  func testShowsBeforeFinishing() throws {
    try check("The queue waits until the forecast is shown", points: 2, read: "Wait in main()") {
      let gate = Gate()
      let forecast = try Forecast.started { gate.wait() }
      inBackground { forecast.service.reply(.success(12)) }
      try eventually("Replied with 12, but show was never called.") { gate.arrivals > 0 }
      try settle()
      try expect(
        !forecast.next.hasRun,
        """
        Replied, and held the operation inside show. The next operation should have waited for \
        show to return, but it ran.
        """)
      gate.open()
      try forecast.awaitNext("Let show return")
    }
  }

  func testFailure() throws {
    try check("An error is shown as nil, and frees the queue", points: 2, read: "Wait in main()") {
      let forecast = try Forecast.started()
      forecast.service.reply(.failure(CocoaError(.fileReadUnknown)))
      try forecast.awaitNext("Replied with an error")
      try eventually("Replied with an error, but show was never called.") {
        !forecast.shown.value.isEmpty
      }
      try expect(forecast.shown.value.map(describe), equals: ["nil"], "The values shown")
    }
  }

  func testImmediateReply() throws {
    try check("A reply that comes at once is not lost", points: 1, read: "Wait in main()") {
      let (shown, next) = (Locked<Int?>(nil), Follower())
      let operation = ForecastOperation(
        city: "Lima", service: { _, reply in reply(.success(19)) }, show: { shown.value = $0 })
      serialQueue(operation, next)
      try eventually(
        "The service replied before it returned, and the queue never got to the next operation."
      ) { next.hasRun }
      try expect(shown.value, equals: 19, "After an immediate reply of 19, the value shown")
    }
  }

  func testIndependence() throws {
    try check("One forecast's reply doesn't free another", points: 1, read: "Wait in main()") {
      let (first, second) = (try Forecast.started(), try Forecast.started())
      second.service.reply(.success(3))
      try settle()
      try expect(
        !first.next.hasRun,
        """
        Started two forecasts on two queues, and replied only to the second. The first one's \
        queue should have waited, but it moved on.
        """)
      try second.awaitNext("Replied to the second of two forecasts")
      first.service.reply(.success(4))
      try first.awaitNext("Replied to the first of two forecasts")
    }
  }
}

/// A forecast on a queue of width 1 that has asked its service, with another operation behind it.
private struct Forecast {
  let service = HeldService<String, Result<Int, any Error>>("the service")
  let shown = Locked<[Int?]>([])
  let next = Follower()

  static func started(whileShowing: @escaping @Sendable () -> Void = {}) throws -> Forecast {
    let forecast = Forecast()
    let operation = ForecastOperation(
      city: "Oslo", service: { forecast.service.call($0, callback: $1) },
      show: { degrees in
        forecast.shown.update { $0.append(degrees) }
        whileShowing()
      })
    serialQueue(operation, forecast.next)
    try forecast.service.awaitCalls()
    return forecast
  }

  func awaitNext(_ done: String) throws {
    try eventually("\(done). The queue should have moved on, but it never did.") { next.hasRun }
  }
}
