import AsyncOperations
import CheckKit
import Foundation
import PictureKit

@testable import class Exercise12.ThumbnailLoader

final class Exercise12Checks: ExerciseChecks {
  func testDelivers() throws {
    try check(
      "Stage 1: A picture or an error reaches its caller", points: 2,
      read: "One download, many callers"
    ) {
      let (server, loader) = try realLoader()
      let (found, missing) = (
        Caller(loader, server.url(.picture(1))), Caller(loader, server.url(.missing))
      )
      try eventually("Asked for a picture and for a 404, but not both completions were called.") {
        !found.heard.isEmpty && !missing.heard.isEmpty
      }
      try settle()
      try expect(
        found.results.value.map { try? $0.get() } == [server.file(1)],
        "The server sent a picture. The completion should have been called once, with its bytes.")
      guard missing.heard.count == 1, case .failure(is HTTPStatusError) = missing.results.value[0]
      else {
        throw CheckFailure(
          "The server said 404. The completion should have been called once, with that error.")
      }
    }
  }

  func testWidth() throws {
    try check(
      "Stage 1: No more than width downloads run", points: 2, read: "One download, many callers"
    ) {
      let bench = Bench(width: 2)
      let callers = try (1...5).map { try bench.load($0) }
      try expect(bench.running, equals: [1, 2], "Of 5 pictures at width 2, those downloading")
      try bench.download(2).end(with: .failure(Offline()))
      try expect(bench.running.count, equals: 2, "After one failed, the number running")
      try bench.cancel(callers[0])
      try expect(bench.begun.count, equals: 3, "While a cancelled one ran on, the number begun")
      for _ in 1...4 { try bench.answer(bench.running.first ?? 5) }
      try expect(bench.begun.sorted(), equals: [1, 2, 3, 4, 5], "In the end, the downloads")
    }
  }

  func testShares() throws {
    try check(
      "Stage 2: Equal requests share a download", points: 2, read: "One download, many callers"
    ) {
      let bench = Bench(width: 1)
      let callers = try [1, 2, 1, 2, 1].map { try bench.load($0) }
      try bench.answer(1)
      try expect(
        callers.map(\.heard), equals: [["picture 1"], [], ["picture 1"], [], ["picture 1"]],
        "Five callers asked for 1, 2, 1, 2, 1. After one download of 1, what they had been given")
      try bench.download(2).end(with: .failure(Offline()))
      try expect(
        callers[1].heard + callers[3].heard, equals: ["the error", "the error"],
        "After the download of 2 failed, what its two callers had been given")
      try expect(bench.begun, equals: [1, 2], "The downloads")

      let gate = Gate()
      let contested = Bench(width: 2) { gate.wait() }
      for _ in 1...2 {
        inBackground { _ = Caller(contested.loader, address(1)) }
        try settle()
      }
      gate.open()
      try settle()
      try expect(
        contested.begun, equals: [1],
        "Held one thread inside download(url), while a second asked for the same. The downloads")
    }
  }

  func testLastCancels() throws {
    try check("Stage 2: The last caller to leave cancels it", points: 2, read: "The last one out") {
      let bench = Bench(width: 1)
      let (leaver, stayer) = (try bench.load(1), try bench.load(1))
      for _ in 1...2 { try bench.cancel(leaver) }
      try expect(
        !bench.download(1).isCancelled,
        "One of two callers cancelled, twice. The download should have gone on, but was cancelled.")
      try bench.answer(1)
      try expect(leaver.heard, equals: [], "What the caller that cancelled was given")
      try expect(stayer.heard, equals: ["picture 1"], "What the caller that stayed was given")

      let callers = try [3, 2, 2].map { try bench.load($0) } + [bench.load(3)]
      let download = try bench.download(3)
      download.onCancel { download.finish() }
      for caller in [stayer, callers[1], callers[2], callers[0], callers[3]] {
        try bench.cancel(caller)
      }
      try expect(
        download.isCancelled, "Both callers cancelled. So should the download be, but it ran on.")
      try expect(bench.begun, equals: [1, 3], "With 2 cancelled while it waited, the downloads")
      try expect(callers.flatMap(\.heard), equals: [], "What the callers that cancelled were given")
    }
  }

  func testStartsAfresh() throws {
    try check(
      "Stage 2: A request after a cancel starts afresh", points: 2, read: "The last one out"
    ) {
      let bench = Bench(width: 3)
      let first = try bench.load(1)
      let old = try bench.download(1)
      try bench.cancel(first)
      let second = try bench.load(1)
      try expect(
        bench.begun, equals: [1, 1],
        "Asked again while a cancelled download was still stopping. The downloads")
      try old.end(with: .cancelled)
      try bench.cancel(first)
      let third = try bench.load(1)
      try expect(
        second.heard, equals: [],
        "Cancelled a download and asked for the same again. When the old one stopped, what the new caller was given"
      )
      try expect(bench.begun, equals: [1, 1], "After a third request for the same, the downloads")
      try bench.answer(1)
      try expect(
        [first, second, third].map(\.heard), equals: [[], ["picture 1"], ["picture 1"]],
        "After the new download, what the three callers had been given")
    }
  }

  func testVisibleFirst() throws {
    try check("Stage 3: Visible rows go first", points: 2, read: "Visible rows first") {
      try expectThreeNext("Asked for 3 as visible, and 2 and 4 as prefetches") { bench in
        for picture in 2...4 { try bench.load(picture, picture == 3 ? .visible : .prefetch) }
      }
    }
  }

  func testUrgencyFollows() throws {
    try check("Stage 3: Urgency follows the callers", points: 1, read: "Visible rows first") {
      try expectThreeNext("Prefetched 2, 3 and 4. Two more asked for 3, one as visible") { bench in
        for picture in 2...4 { try bench.load(picture, .prefetch) }
        try bench.load(3, .visible)
        try bench.load(3, .prefetch)
      }
      try expectThreeNext("Prefetched 2, 3 and 4, and set 3 to visible") { bench in
        try bench.set((2...4).map { try bench.load($0, .prefetch) }[1], to: .visible)
      }
      try expectThreeNext("Asked for 2, 3 and 4 as visible, and set 2 and 4 to prefetch") { bench in
        let callers = try (2...4).map { try bench.load($0) }
        for index in [0, 2] { try bench.set(callers[index], to: .prefetch) }
      }
      try expectThreeNext(
        "2, 3 and 4 each had a visible and a prefetch caller. The visible ones of 2 and 4 cancelled"
      ) { bench in
        let callers = try (2...4).map { try bench.load($0) }
        for picture in 2...4 { try bench.load(picture, .prefetch) }
        for index in [0, 2] { try bench.cancel(callers[index]) }
      }
    }
  }

  func testCaches() throws {
    try check(
      "Stage 4: Pictures are kept, and failures are not", points: 1, read: "A cache must forget"
    ) {
      let bench = Bench(width: 2, cacheBytes: 100)
      try bench.fetch(1)
      try bench.expectCache(has: [1, 1], after: "Loaded picture 1")
      try bench.load(2)
      try bench.download(2).end(with: .failure(Offline()))
      try bench.load(2)
      try expect(
        bench.begun, equals: [1, 2, 2], "Asked for 2 again after it failed. The downloads")
    }
  }

  func testCacheLimit() throws {
    try check("Stage 4: The cache keeps to its bytes", points: 2, read: "A cache must forget") {
      func filled(_ sizes: Int...) throws -> Bench {
        let bench = Bench(width: 9, cacheBytes: 100)
        for (index, size) in sizes.enumerated() { try bench.fetch(index + 1, bytes: size) }
        return bench
      }
      let story = "Into a cache of 100 bytes, loaded pictures (numbered from 1) of"
      let bench = try filled(40, 60)
      try bench.expectCache(has: [2, 1], after: "\(story) 40 and 60 bytes")
      try bench.fetch(3, bytes: 40)
      try bench.expectCache(
        has: [1, 3], lacks: [2], after: "\(story) 40 and 60 bytes, used 2 and 1, and loaded 40 more"
      )
      try filled(30, 30, 30, 70)
        .expectCache(has: [3, 4], lacks: [1, 2], after: "\(story) 30, 30, 30 and 70 bytes")
      try filled(100).expectCache(has: [1], after: "\(story) 100 bytes")
      try filled(30, 101).expectCache(has: [1], lacks: [2], after: "\(story) 30 and 101 bytes")
    }
  }

  func testCallsBack() throws {
    try check(
      "Stage 4: A completion may call the loader", points: 1, read: "Decide inside, act outside"
    ) {
      let (bench, inner) = (Bench(width: 2, cacheBytes: 100), Locked<[Caller]>([]))
      func loadTwice(_ picture: Int) throws {
        try bench.load(picture) {
          let caller = Caller(bench.loader, address(picture))
          inner.update { $0.append(caller) }
        }
      }
      try loadTwice(1)
      try bench.answer(1)
      try loadTwice(1)
      try loadTwice(2)
      try bench.download(2).end(with: .failure(Offline()))
      try expect(
        inner.value.map(\.heard), equals: [["picture 1"], ["picture 1"], []],
        "Completions asked again after a download, a hit and a failure. What they were given")
      try expect(bench.begun, equals: [1, 2, 2], "After that, the downloads")
    }
  }
}

/// Picture 3 is asked for between 2 and 4, so that neither oldest nor newest first would pick it.
private func expectThreeNext(_ story: String, arrange: (Bench) throws -> Void) throws {
  let bench = Bench(width: 1)
  try bench.load(1, .prefetch)
  try arrange(bench)
  try bench.answer(1)
  try expect(bench.running, equals: [3], "\(story). When a place came free, the running downloads")
}

/// A loader of width 2 that makes real downloads, and a server for it.
func realLoader() throws -> (PictureServer, ThumbnailLoader) {
  usingNetwork()
  let server = try PictureServer(pictureWidth: 48, pictureHeight: 32)
  afterCheck { server.stop() }
  return (server, ThumbnailLoader(width: 2, cacheBytes: 1_000_000) { DownloadOperation($0) })
}
