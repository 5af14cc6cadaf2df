import AsyncOperations
import CheckKit
import Foundation

@testable import class Exercise12.ThumbnailLoader

extension Exercise12Checks {
  func testVisibleFirst() throws {
    try check("Stage 3: Visible rows go first", points: 2, read: "Visible rows first") {
      try expectThreeNext(
        "The check requested picture 3 as visible, and pictures 2 and 4 as prefetches."
      ) { bench in
        for picture in 2...4 { try bench.load(picture, picture == 3 ? .visible : .prefetch) }
      }
      inStories(of: LoaderStory.self, about: .visibleFirst)
    }
  }

  func testUrgencyFollows() throws {
    try check("Stage 3: Urgency follows the callers", points: 1, read: "Visible rows first") {
      try expectThreeNext(
        """
        The check prefetched pictures 2, 3 and 4. Two more callers requested picture 3, one of \
        them as visible.
        """
      ) { bench in
        for picture in 2...4 { try bench.load(picture, .prefetch) }
        try bench.load(3, .visible)
        try bench.load(3, .prefetch)
      }
      try expectThreeNext(
        "The check prefetched pictures 2, 3 and 4, and then set picture 3 to visible."
      ) { bench in
        let callers = try (2...4).map { picture in try bench.load(picture, .prefetch) }
        try bench.set(callers[1], to: .visible)
      }
      try expectThreeNext(
        """
        The check requested pictures 2, 3 and 4 as visible, and then set pictures 2 and 4 to \
        prefetch.
        """
      ) { bench in
        let callers = try (2...4).map { picture in try bench.load(picture) }
        for index in [0, 2] { try bench.set(callers[index], to: .prefetch) }
      }
      try expectThreeNext(
        """
        Pictures 2, 3 and 4 each had a visible request and a prefetch. The check cancelled the \
        visible requests for pictures 2 and 4.
        """
      ) { bench in
        let callers = try (2...4).map { picture in try bench.load(picture) }
        for picture in 2...4 { try bench.load(picture, .prefetch) }
        for index in [0, 2] { try bench.cancel(callers[index]) }
      }
      inEveryOrder("One thread set a request to prefetch, and at once to visible") {
        try expectThreeNext("It was picture 3, and pictures 2 and 4 were prefetches.") { bench in
          let callers = try (2...4).map { picture in try bench.load(picture, .prefetch) }
          bench.loader.setUrgency(.prefetch, of: callers[1].ticket)
          try bench.set(callers[1], to: .visible)
        }
      }
      inEveryOrder("One thread set a request to visible while another prefetched the same picture")
      {
        try expectThreeNext("It was picture 3, and pictures 2 and 4 were prefetches.") { bench in
          let callers = try (2...4).map { picture in try bench.load(picture, .prefetch) }
          try concurrently([
            "first": { bench.loader.setUrgency(.visible, of: callers[1].ticket) },
            "second": { _ = Caller(bench.loader, address(3), urgency: .prefetch) },
          ])
        }
      }
      inEveryOrder(
        "Of two requests for a picture, one became a prefetch as the other became visible"
      ) {
        try expectThreeNext("It was picture 3, and pictures 2 and 4 were prefetches.") { bench in
          let callers = try (2...4).map { picture in try bench.load(picture, .prefetch) }
          let leaving = try bench.load(3, .visible)
          try concurrently([
            "first": { bench.loader.setUrgency(.prefetch, of: leaving.ticket) },
            "second": { bench.loader.setUrgency(.visible, of: callers[1].ticket) },
          ])
        }
      }
      inStories(of: LoaderStory.self, about: .urgency)
      inStories(of: LineStory.self, about: .urgency)
    }
  }

  func testCaches() throws {
    try check(
      "Stage 4: Pictures are kept, and failures are not", points: 1, read: "A cache must forget"
    ) {
      let bench = Bench(width: 2, cacheBytes: 100)
      try bench.fetch(1)
      try bench.expectCache(
        has: [1, 1], after: "The check loaded picture 1, and then requested it again.")
      try bench.load(2)
      try bench.download(2).end(with: .failure(Offline()))
      try bench.load(2)
      try bench.expectBegun(
        [1, 2, 2], after: "The check requested picture 2 again after its download had failed.")

      inEveryOrder("A second caller requested picture 1 just as its download succeeded") {
        let bench = Bench(width: 2, cacheBytes: 100)
        let callers = try Locked([bench.load(1)])
        let download = try bench.download(1)
        try concurrently([
          "download": { download.finish(with: .success(data(1))) },
          "caller": { bench.request(1, for: callers) },
        ])
        try bench.expectBegun(
          [1], after: "It should have joined that download, or found the picture in the cache.")
        try expect(
          callers.value.flatMap(\.received), equals: ["picture 1", "picture 1"],
          "What they received")
      }
      inEveryOrder("Two threads used the cache while a third download succeeded") {
        let bench = Bench(width: 2, cacheBytes: 100)
        for picture in 1...2 { try bench.fetch(picture) }
        let callers = try Locked([bench.load(3)])
        let download = try bench.download(3)
        try concurrently([
          "first": { bench.request(1, for: callers) }, "second": { bench.request(2, for: callers) },
          "download": { download.finish(with: .success(data(3))) },
        ])
        try bench.expectCache(has: [1, 2, 3], after: "There was room for all three pictures.")
      }
      inStories(of: LoaderStory.self, about: .caching)
    }
  }

  func testCacheLimit() throws {
    try check("Stage 4: The cache keeps to its bytes", points: 2, read: "A cache must forget") {
      func filled(_ sizes: Int...) throws -> Bench {
        let bench = Bench(width: 9, cacheBytes: 100)
        for (index, size) in sizes.enumerated() { try bench.fetch(index + 1, bytes: size) }
        return bench
      }
      let setup = "The cache holds 100 bytes. The check loaded"
      let twoPictures = "\(setup) picture 1 (40 bytes) and picture 2 (60 bytes)."
      let bench = try filled(40, 60)
      try bench.expectCache(has: [2, 1], after: twoPictures)
      try bench.fetch(3, bytes: 40)
      try bench.expectCache(
        has: [1, 3], lacks: [2],
        after:
          "\(twoPictures) Then it used picture 2, used picture 1, and loaded picture 3 (40 bytes).")
      try filled(30, 30, 30, 70).expectCache(
        has: [3, 4], lacks: [1, 2],
        after: "\(setup) pictures 1, 2 and 3 (30 bytes each) and picture 4 (70 bytes).")
      try filled(100).expectCache(has: [1], after: "\(setup) picture 1 (100 bytes).")
      try filled(30, 101).expectCache(
        has: [1], lacks: [2], after: "\(setup) picture 1 (30 bytes) and picture 2 (101 bytes).")
      inStories(of: LoaderStory.self, about: .cacheLimit)
      inStories(of: CacheStory.self, about: .leastRecentlyUsed)
    }
  }

  func testCallsBack() throws {
    try check(
      "Stage 4: A completion may call the loader", points: 1, read: "Decide inside, act outside"
    ) {
      let bench = Bench(width: 2, cacheBytes: 100)
      let innerCallers = Locked<[Caller]>([])
      func loadTwice(_ picture: Int) throws {
        try bench.load(picture) {
          let caller = Caller(bench.loader, address(picture))
          innerCallers.update { $0.append(caller) }
        }
      }
      try loadTwice(1)
      try bench.answer(1)
      try loadTwice(1)
      try loadTwice(2)
      try bench.download(2).end(with: .failure(Offline()))
      let event =
        """
        Three completions each requested their picture again: one after a download, one after a \
        cache hit, and one after a failure.
        """
      let expected: [[String]] = [["picture 1"], ["picture 1"], []]
      try expect(
        innerCallers.value.map(\.received), equals: expected,
        "\(event) What the new requests received")
      try bench.expectBegun([1, 2, 2], after: event)
      inStories(of: LoaderStory.self, about: .callingBack)
    }
  }
}

/// Expects the download of picture 3 to be the next that starts.
///
/// It is requested between 2 and 4, so a loader that starts the oldest or the newest fails.
private func expectThreeNext(_ event: String, arrange: (Bench) throws -> Void) throws {
  let bench = Bench(width: 1)
  try bench.load(1, .prefetch)
  try arrange(bench)
  try bench.answer(1)
  try expect(
    bench.running, equals: [3],
    "\(event) When there was room for one more download, the list of running downloads")
}
