import Basics
import XCTest

@testable import Toolchain

final class CacheTests: XCTestCase {
  private let cache = Cache(root: FileManager.default.temporaryDirectory / "cache \(UUID())")

  override func tearDown() { cache.root.remove() }

  func testAFolderIsFilledAgainOnlyAfterDamage() throws {
    var fills = 0
    func library() throws -> URL {
      try cache.folder("modules", for: ["A"]) { folder in
        fills += 1
        try (folder / "library").write("whole")
      } / "library"
    }
    XCTAssertEqual(try library(), try library())
    XCTAssertEqual(fills, 1)
    let damages: [(URL) throws -> Void] = [
      { try $0.write("") }, { try $0.write("who") }, { $0.remove() },
      { ($0.parent / ".contents").remove() },
    ]
    for (count, damage) in zip(2..., damages) {
      try damage(library())
      XCTAssertEqual(try TextFile(library()).text, "whole")
      XCTAssertEqual(fills, count)
    }
  }

  func testADamagedEntryIsMissing() throws {
    let entry = cache.entry("objects", for: ["A"])
    try entry.store(Data("whole".utf8))
    XCTAssertEqual(entry.data, Data("whole".utf8))
    let file = try XCTUnwrap((cache.root / "objects").children.first)
    let saved = try file.read()
    for damaged in [Data(), saved.dropLast(), saved.dropLast() + [0]] {
      try file.write(damaged)
      XCTAssertNil(entry.data)
    }
  }

  func testTheCompilersOwnDamagedModulesAreMadeAgain() throws {
    let compiler = try Compiler(courseAt: cache.root)
    try (cache.root / "A.swift").write("let a = 1")
    let command = compiler.command(
      compiler.swiftc(module: "A") + ["-typecheck", "A.swift"], in: cache.root)
    try command.output()
    let modules = compiler.moduleCache.filesBelow().filter { $0.hasSuffix(".pcm") }
    XCTAssertFalse(modules.isEmpty)
    for path in modules { try (compiler.moduleCache / path).write("") }
    XCTAssertNoThrow(try command.output())
  }

  func testAScratchFolderThatAKillHasLeftIsRemovedButOneInUseIsNot() throws {
    let work = cache.root / "work"
    try (work / "course-scratch-killed/file").write("")
    try (work / "somebody's/file").write("")
    try cache.withScratchFolder { first in
      try cache.withScratchFolder { second in
        XCTAssertEqual(Set(work.children), [first, second, work / "somebody's"])
      }
    }
    XCTAssertEqual(work.children.map(\.lastPathComponent), ["somebody's"])
  }
}
