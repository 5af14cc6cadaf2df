import CheckKit
import Foundation

@testable import class Exercise09.PagingOperation

enum PagingRule: CaseIterable { case pages, failing, cancelling, stopping }

final class PagingStory: Story<PagingRule>, @unchecked Sendable {
  private var fetches: [(page: Int, call: HeldCall<[String]>)] = []
  private lazy var operation: PagingOperation = PagingOperation { [self] page in
    let call = HeldCall<[String]>()
    fetches.append((page, call))
    guard quickPages > 0 else { return try await call.wait() }
    quickPages -= 1
    if quickPages == 0, cancelsInFetch { cancel() }
    note(["item \(tag)\(page)"])
    return ["item \(tag)\(page)"]
  }
  private let next = Follower()
  private var pages: Int = 1
  private var items: [String] = []
  private var error: (any Error)?
  private var isCancelled: Bool = false
  private var isOver: Bool = false

  /// How many more pages come without a suspension, and whether a cancel comes during the last.
  private var quickPages: Int = 0
  private var cancelsInFetch: Bool = false
  private var atFinish: (items: [String], error: (any Error)?) = ([], nil)

  override class var ruleAgainstWaiting: PagingRule? { .pages }

  override func begin() {
    tell("It started the operation.")
    operation.observeFinish { [self] in atFinish = (operation.items, operation.error) }
    serialQueue(operation, next)
  }

  override var moves: [Move] {
    [
      Move(if: !isOver && !isCancelled, weight: 4, sendPages),
      Move(if: !isOver && !isCancelled, sendQuickPages), Move(if: !isOver, end),
      Move(.failing, if: !isOver) {
        let error = self.chooseError()
        self.tell("fetchPage threw \(describe(error)).")
        (self.error, self.isOver) = (self.isCancelled ? nil : error, true)
        self.fetches.last?.call.end(with: .failure(error))
      },
      Move(.cancelling, weight: 2) {
        self.tell("It cancelled the operation.")
        self.cancel()
      },
      Move(.stopping, if: !isOver && isCancelled, weight: 2) {
        self.tell("Page \(self.pages) still came, with one item.")
        self.send(["late"])
      },
    ]
  }

  private func sendPages() throws {
    let count = count()
    let same: [String]? = choose([
      nil, nil, ["a"], ["b", "a", "a"], [""], (1...30).map { "item \($0)" },
    ])
    let content = same.map { $0.count > 3 ? "\($0.count) items" : "\($0)" } ?? "one new item"
    tell(
      count == 1
        ? "Page \(pages) came, with \(content)." : "\(count) pages came, each with \(content).")
    for _ in 1...count {
      send(same ?? ["item \(tag)\(pages)"])
      try catchUp()
    }
  }

  private func sendQuickPages() {
    (quickPages, cancelsInFetch) = (count(), choose([false], .stopping, [true]))
    tell("Page \(pages) came. fetchPage returned \(quickPages) more at once, with one item each.")
    if cancelsInFetch { tell("It cancelled the operation during the last of those calls.") }
    send(["first"])
  }

  private func cancel() {
    isCancelled = true
    operation.cancel()
  }

  private func note(_ page: [String]) {
    items += page
    if page.isEmpty || isCancelled { isOver = true } else { pages += 1 }
  }

  private func send(_ page: [String]) {
    note(page)
    fetches.last?.call.end(with: .success(page))
  }

  override func end() {
    guard !isOver else { return }
    tell("Page \(pages) was empty.")
    send([])
  }

  override func compare() throws {
    try expect(fetches.count, equals: pages, "Then the number of calls of fetchPage")
    try expect(fetches.last?.page, equals: pages, "The page that was asked for")
    try expect(next.hasRun, equals: isOver, "Whether the operation had finished")
    guard isOver else {
      return try expect(
        fetches.last?.call.wasCancelled, equals: isCancelled, "Then Task.isCancelled in fetchPage")
    }
    try expect(operation.items.count, equals: items.count, "Then the number of items")
    try expect(operation.items, equals: items, "Then items")
    try expect(describe(operation.error as Any), equals: describe(error as Any), "Then error")
    try expect(atFinish.items, equals: items, "At the moment when it finished, items")
    try expect(
      describe(atFinish.error as Any), equals: describe(error as Any),
      "At the moment when it finished, error")
  }
}
