import CheckKit
import Foundation

@testable import enum Exercise12.RowState
@testable import class Exercise12.ThumbnailRow

enum RowRule: CaseIterable { case reuse }

final class RowStory: Story<RowRule>, @unchecked Sendable {
  private struct Request {
    let ticket = UUID()
    let url: URL
    let completion: @Sendable (Result<Data, any Error>) -> Void
    var isOpen: Bool = true
    var isCancelled: Bool = false
  }

  private var requests: [Request] = []
  private var asked: [URL] = []
  private var state: RowState = .empty
  /// Whether the latest request is the one that the row waits for.
  private var wantsLatest: Bool = false
  private var answersInLoad: Bool = false
  private var failsInLoad: Bool = false
  private var answersInCancel: Bool = false
  private lazy var row = ThumbnailRow(
    load: { [self] url, completion in
      requests.append(Request(url: url, completion: completion))
      let index = requests.count - 1
      if answersInLoad { answer(index, with: failsInLoad ? nil : picture(index)) }
      return requests[index].ticket
    },
    cancel: { [self] ticket in
      guard let index = requests.firstIndex(where: { $0.ticket == ticket }) else { return }
      requests[index].isCancelled = true
      if answersInCancel, requests[index].isOpen { answer(index, with: picture(index)) }
    })

  override func begin() {
    answersInCancel = choose([false, true])
    tell(
      "It made a row.\(answersInCancel ? " An answer comes whenever its request is being cancelled." : "")"
    )
    _ = row
  }

  override var moves: [Move] {
    let open = requests.indices.filter { requests[$0].isOpen }
    return [
      Move(weight: 3, show),
      Move {
        self.tell("It cleared the row.")
        (self.state, self.wantsLatest) = (.empty, false)
        self.row.clear()
      },
      Move(if: !open.isEmpty, weight: 3) {
        let index = self.choose([open[open.count - 1], open[0]] + open)
        let data = self.choose([self.picture(index), nil, Data()])
        self.tell(
          "Request \(index + 1) \(data.map { "got \(several($0.count, "byte"))" } ?? "failed").")
        self.answer(index, with: data, error: self.chooseError())
      },
    ]
  }

  private func picture(_ index: Int) -> Data { Data(count: index + 1) }

  private func show() {
    let (count, url) = (count(), URL(fileURLWithPath: choose(["/a", "/b"])))
    (answersInLoad, failsInLoad) = (choose([false, false, true]), choose([false, true]))
    tell(
      "It showed \(url.path)\(count > 1 ? ", \(count) times" : "").\(answersInLoad ? " The \(failsInLoad ? "failure" : "picture") came before load returned." : "")"
    )
    for _ in 1...count {
      asked.append(url)
      (state, wantsLatest) = (.loading, true)
      row.show(url)
    }
  }

  private func answer(_ index: Int, with data: Data?, error: any Error = Mishap()) {
    requests[index].isOpen = false
    if wantsLatest, index == asked.count - 1 { state = data.map(RowState.picture) ?? .failed }
    requests[index].completion(data.map { .success($0) } ?? .failure(error))
  }

  override func end() {
    let old = requests.indices.dropLast().filter { requests[$0].isOpen }
    if !old.isEmpty { tell("Each earlier request that had no answer yet got its picture.") }
    for index in old { answer(index, with: picture(index)) }
  }

  override func compare() throws {
    // A path is slow to get, and only the message needs it.
    if requests.map(\.url) != asked {
      try expect(requests.map(\.url.path), equals: asked.map(\.path), "Then the list of requests")
    }
    try expect(row.state, equals: state, "Then state")
    for (index, request) in requests.enumerated() where request.isOpen {
      try expect(
        request.isCancelled, equals: !wantsLatest || index < asked.count - 1,
        "Whether request \(index + 1) had been cancelled")
    }
  }
}
