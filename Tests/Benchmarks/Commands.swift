import Basics
import CourseEngine
import Foundation
import Toolchain

/// The other commands, each on a small input and on a large one.
func measureCommands() throws {
  let bench = try Workbench.get()
  let root = bench.course.root
  func compare(_ what: String, against: String, _ arguments: (_ isLarge: Bool) throws -> [String])
    throws
  {
    // The first run builds what is built only once.
    let times = try [false, false, true].map {
      try Workbench.time([bench.program] + arguments($0), in: root)
    }
    row(what, against: against, (times[2], times[1]))
  }
  func newPath() -> String { Workbench.newFolder().path }

  try compare("`audit`, 20 classes", against: "2 classes") {
    ["audit", try app(classes: $0 ? 20 : 2).path]
  }
  try compare("`explore`, a package with 50 tests", against: "5 tests") {
    ["explore", try package(tests: $0 ? 50 : 5).path + "/Tests/CounterTests"]
  }
  try compare("`handout`, 16 exercises", against: "1 exercise") {
    ["handout", newPath(), "--exercises", $0 ? "00-15" : "04"]
  }
  try compare("`gradescope`, 16 exercises", against: "1 exercise") {
    ["gradescope", newPath() + ".zip", "--exercises", $0 ? "00-15" : "04"]
  }
  if Command.locate("mdbook") != nil {
    try Command(["swift", "build"], in: root).output()
    try compare("`book`, 10 lessons", against: "1 lesson") {
      ["book", newPath(), "--exercises", $0 ? "00-09" : "04"]
    }
  }
}

private func app(classes: Int) throws -> URL {
  let folder = Workbench.newFolder()
  for number in 1...classes {
    try (folder / "Load\(number).swift").write(
      """
      import AsyncOperations
      import Foundation
      final class Load\(number): AsyncOperation, @unchecked Sendable {
        override func main() { DispatchQueue.global().async { self.finish() } }
      }
      """)
  }
  return folder
}

private func package(tests: Int) throws -> URL {
  let folder = Workbench.newFolder()
  try (folder / "Package.swift").write(
    """
    // swift-tools-version: 6.0
    import PackageDescription
    let package = Package(
      name: "Counter", platforms: [.macOS(.v13)],
      targets: [.target(name: "Counter"), .testTarget(name: "CounterTests", dependencies: ["Counter"])])
    """)
  try (folder / "Sources/Counter/Counter.swift").write(
    "public actor Counter { public var count = 0; public init() {}; public func add() { count += 1 } }"
  )
  let methods = (1...tests).map { number in
    """
    func testAdding\(number)() async {
      let counter = Counter()
      await withTaskGroup(of: Void.self) { for _ in 1...3 { $0.addTask { await counter.add() } } }
      let count = await counter.count
      XCTAssertEqual(count, 3)
    }
    """
  }
  try (folder / "Tests/CounterTests/CounterTests.swift").write(
    "import Counter\nimport XCTest\nfinal class CounterTests: XCTestCase {\n\(methods.joined(separator: "\n"))\n}"
  )
  return folder
}
