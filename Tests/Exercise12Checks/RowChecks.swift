import CheckKit
import Foundation
import PictureKit

@testable import enum Exercise12.RowState
@testable import class Exercise12.ThumbnailLoader
@testable import class Exercise12.ThumbnailRow

final class Exercise12ChecksOfRows: ExerciseChecks {
  func testReuse() throws {
    try check(
      "Stage 5: A reused row never shows an old picture", points: 2, read: "A row is reused"
    ) {
      let loads = HeldService<UUID, Result<Data, any Error>>("load")
      let cancelled = Locked<Set<UUID>>([])
      let row = ThumbnailRow(
        load: { url, completion in
          let ticket = UUID()
          loads.call(ticket, callback: completion)
          if url == address(9) { completion(.success(data(9))) }
          return ticket
        }, cancel: { ticket in cancelled.update { $0.formUnion([ticket]) } })
      func expectState(_ expected: String, after story: String, _ action: () -> Void) throws {
        returning("After \(story), your code never returned. Is a lock still held?", action)
        try settle()
        try expect(words(row.state), equals: expected, "After \(story), state")
      }

      try expectState("empty", after: "init") {}
      try expectState("loading", after: "show(1)") { row.show(address(1)) }
      try expectState("loading", after: "show(2)") { row.show(address(2)) }
      try expect(loads.requests.count, equals: 2, "After two calls of show, the calls of load")
      try expect(
        cancelled.value == [loads.requests[0]],
        "Showed 1 and then 2. The ticket for 1 should have been cancelled, and no other.")
      try expectState("loading", after: "a late picture 1") { loads.reply(.success(data(1))) }
      try expectState("picture 2", after: "picture 2") { loads.reply(.success(data(2)), to: 1) }

      try expectState("loading", after: "show(3)") { row.show(address(3)) }
      try expectState("picture 9", after: "show(9), answered at once") { row.show(address(9)) }
      try expectState("picture 9", after: "a late error") {
        loads.reply(.failure(Offline()), to: 2)
      }

      try expectState("loading", after: "show(4)") { row.show(address(4)) }
      try expectState("failed", after: "its error") { loads.reply(.failure(Offline()), to: 4) }

      try expectState("loading", after: "show(5)") { row.show(address(5)) }
      try expectState("empty", after: "clear()") { row.clear() }
      try expect(
        cancelled.value.contains(loads.requests[5]), "clear() should have cancelled the request.")
      try expectState("empty", after: "a late picture 5") { loads.reply(.success(data(5)), to: 5) }

      try expectState("loading", after: "show(6), show(7), show(6), and an error for the first") {
        for picture in [6, 7, 6] { row.show(address(picture)) }
        loads.reply(.failure(Offline()), to: 6)
      }
    }
  }

  func testScroll() throws {
    try check("Stage 5: A scroll costs only what it must", points: 1, read: "A row is reused") {
      let (server, loader) = try realLoader()
      let rows = (0..<3).map { _ in
        ThumbnailRow(load: { loader.load($0, urgency: .visible, completion: $1) }) {
          loader.cancel($0)
        }
      }
      var shown = [0, 0, 0]
      func scroll(to pictures: [Int], serverHolds held: Set<Int>) throws {
        for index in rows.indices where shown[index] != pictures[index] {
          rows[index].show(server.url(.held(pictures[index])))
        }
        shown = pictures
        try eventually(
          """
          Scrolled three rows to pictures \(pictures). The server should have been left with open \
          requests for \(held.sorted()) and no others, but it never was.
          """
        ) {
          server.requests.filter { $0.status == .open }.map(\.route.path).sorted()
            == held.map { Route.held($0).path }.sorted()
        }
      }
      func expectPictures() throws {
        try eventually("The server answered, but the rows never showed pictures \(shown).") {
          rows.map(\.state) == shown.map { .picture(server.file($0)) }
        }
      }

      try scroll(to: [1, 1, 2], serverHolds: [1, 2])
      try scroll(to: [1, 1, 3], serverHolds: [1, 3])
      try scroll(to: [3, 1, 3], serverHolds: [1, 3])
      try scroll(to: [3, 4, 3], serverHolds: [3, 4])
      for picture in 1...4 { server.release(.held(picture)) }
      try expectPictures()
      try scroll(to: [4, 3, 4], serverHolds: [])
      try expectPictures()
      try expect(server.requests.count, equals: 4, "For four pictures, the number of requests")
      try expect(
        server.requests.map(\.bytesSent).reduce(0, +),
        equals: server.file(3).count + server.file(4).count,
        "With only two pictures ever looked at, the bytes sent")
    }
  }
}

private func words(_ state: RowState) -> String {
  if case .picture(let data) = state { return "picture \(data.first ?? 0)" }
  return "\(state)"
}
