import AsyncOperations
import CheckKit
import Foundation

@testable import class Exercise12.ThumbnailLoader
@testable import enum Exercise12.Urgency

struct Offline: Error {}

func address(_ picture: Int) -> URL { URL(fileURLWithPath: "/\(picture)") }

/// A picture whose every byte is its number.
func data(_ picture: Int, bytes: Int = 10) -> Data { Data(repeating: UInt8(picture), count: bytes) }

/// Somebody who has asked the loader for a picture.
struct Caller {
  let ticket: UUID
  let results = Locked<[Result<Data, any Error>]>([])

  init(
    _ loader: ThumbnailLoader, _ url: URL, urgency: Urgency = .visible,
    then next: @escaping @Sendable () -> Void = {}
  ) {
    ticket = returning("Called load, and it never returned. Is a lock still held?") { [results] in
      loader.load(url, urgency: urgency) { result in
        results.update { $0.append(result) }
        next()
      }
    }
  }

  /// Each call of its completion so far, in words.
  var heard: [String] {
    results.value.map {
      switch $0 {
      case .success(let data): data.first.map { "picture \($0)" } ?? "no bytes"
      case .failure(let error): error is Offline ? "the error" : "\(error)"
      }
    }
  }
}

/// A loader whose downloads end only when the check says so.
struct Bench {
  let loader: ThumbnailLoader
  private let log = Locked<[(picture: Int, download: HeldOperation<Data>)]>([])

  init(width: Int, cacheBytes: Int = 0, whileMaking: @escaping @Sendable () -> Void = {}) {
    loader = ThumbnailLoader(width: width, cacheBytes: cacheBytes) { [log] url in
      whileMaking()
      return HeldOperation { download in
        log.update { $0.append((Int(url.lastPathComponent) ?? 0, download)) }
      }
    }
  }

  /// The pictures whose downloads have begun, in order.
  var begun: [Int] { log.value.map(\.picture) }
  var running: [Int] { log.value.filter { !$0.download.isFinished }.map(\.picture).sorted() }

  @discardableResult
  func load(
    _ picture: Int, _ urgency: Urgency = .visible, then next: @escaping @Sendable () -> Void = {}
  ) throws -> Caller {
    let caller = Caller(loader, address(picture), urgency: urgency, then: next)
    try settle()
    return caller
  }

  func cancel(_ caller: Caller) throws {
    returning("Called cancel, and it never returned. Is a lock held while the download stops?") {
      loader.cancel(caller.ticket)
    }
    try settle()
  }

  func set(_ caller: Caller, to urgency: Urgency) throws {
    loader.setUrgency(urgency, of: caller.ticket)
    try settle()
  }

  /// The latest download of a picture, which must be running.
  func download(_ picture: Int) throws -> HeldOperation<Data> {
    guard let latest = log.value.last(where: { $0.picture == picture }), !latest.download.isFinished
    else {
      throw CheckFailure("A download of picture \(picture) should have been running, but none was.")
    }
    return latest.download
  }

  func answer(_ picture: Int, bytes: Int = 10) throws {
    try download(picture).end(with: .success(data(picture, bytes: bytes)))
  }

  /// Loads a picture from start to end.
  func fetch(_ picture: Int, bytes: Int = 10) throws {
    let caller = try load(picture)
    try answer(picture, bytes: bytes)
    try expect(caller.heard, equals: ["picture \(picture)"], "What the caller was given")
  }

  /// Asks for each picture in turn. A download that this begins is left running.
  func expectCache(has kept: [Int], lacks dropped: [Int] = [], after story: String) throws {
    for picture in kept + dropped {
      let before = begun.count
      let caller = try load(picture)
      let isHit = begun.count == before && caller.heard == ["picture \(picture)"]
      try expect(
        isHit == kept.contains(picture),
        """
        \(story). Picture \(picture) should \(isHit ? "not " : "")have come from the cache, but \
        it did\(isHit ? "" : " not").
        """)
    }
  }
}
