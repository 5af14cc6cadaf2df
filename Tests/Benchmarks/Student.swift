import Basics
import CourseEngine
import Foundation

func measureFreshClone() throws {
  func firstLine(of product: String, in folder: URL) throws -> Double {
    try Workbench.time(["sh", "-c", "swift run \(product) 2>/dev/null | grep -q ."], in: folder)
  }
  let times = try inTurns(3) {
    try firstLine(of: "Lesson04", in: Workbench.freshCopy())
  } _: {
    let folder = Workbench.newFolder()
    try (folder / "Sources/Hello/main.swift").write("import Foundation\nprint(Date())\n")
    try (folder / "Package.swift").write(
      """
      // swift-tools-version: 6.0
      import PackageDescription
      let package = Package(name: "Hello", targets: [.executableTarget(name: "Hello")])
      """)
    return try firstLine(of: "Hello", in: folder)
  }
  row(
    "Fresh clone to the first output of `swift run Lesson04`", against: "A hello-world package",
    times)
}

func measureTests() throws {
  let times = try inTurns(1) {
    try Workbench.time(["swift", "test"], in: Workbench.freshCopy())
  } _: {
    try Workbench.time(["swift", "build"], in: Workbench.freshCopy())
  }
  row("`swift test` in a fresh clone", against: "`swift build` in one", times)
}

func measureChecks() throws {
  let bench = try Workbench.get()
  let sums = try bench.course.exercise(named: "04")
  (bench.course.root / ".build/course").remove()
  let first = try bench.check(sums.reference(), for: sums)
  row("The very first `course check 04`, which builds the support code", duration(first))
  row(
    "Edit to passing verdict, `course check 04`", against: floorName,
    try inTurns(9, { try bench.check(sums.reference(), for: sums) }, floorTime))
  row(
    "The same, for an edit inside a function", against: floorName,
    try inTurns(9, { try editInsideFunction(of: sums, at: bench) }, floorTime))
  let viaSwiftPM = try inTurns(5) {
    try Workbench.time(["swift", "run", "course", "help"], in: bench.course.root)
  } _: {
    try Workbench.time([bench.program, "help"], in: bench.course.root)
  }
  row("Starting `swift run course`", against: "Through `course shortcut`", viaSwiftPM)

  let filter = "`swift test --filter`"
  let all = try bench.course.exercises().map { exercise in
    // The first of each builds what is built only once.
    _ = try bench.verdictTimes(exercise.reference(), for: exercise, passes: true, rounds: 1)
    return try bench.verdictTimes(exercise.reference(), for: exercise, passes: true, rounds: 1)
  }
  row("Edit to passing verdict, median of all exercises", against: filter, medians(of: all))
  if let slowest = all.indices.max(by: { all[$0].ours < all[$1].ours }) {
    row("The same, slowest exercise (\(bench.course.ids[slowest]))", against: filter, all[slowest])
  }
  for mistake in try Mistake.all(for: sums) where mistake.name == "Never finishes" {
    let times = try inTurns(7) {
      try bench.check(mistake.applied(to: sums.reference()), for: sums, passes: false)
    } _: {
      try bench.check(sums.reference(), for: sums)
    }
    row("An answer to 04 that never finishes", against: "One that passes", times)
  }
}

/// The answer's declarations stay as they were, so its compiled checks can be used again.
private func editInsideFunction(of exercise: Exercise, at bench: Workbench) throws -> Double {
  var answer = try exercise.reference()
  let statement = "_ = \(Int.random(in: 0..<(.max)))"
  answer[0].text = answer[0].text.replacing(pattern: #"self\.finish"#, with: "\(statement); $0")
  try answer.write(to: exercise.paths.answer, in: bench.course.root)
  return try Workbench.time([bench.program, "check", exercise.id], in: bench.course.root)
}

private let floorName: String = "`swiftc` and run, one XCTest check"

/// The least that any tool must do for a verdict.
private func floorTime() throws -> Double {
  let folder = Workbench.newFolder()
  try (folder / "main.swift").write(
    """
    import XCTest
    final class Sum: XCTestCase { func testSum() { XCTAssertEqual(2 + 3, 5) } }
    XCTMain([testCase([("testSum", Sum.testSum)])])
    """)
  return try Workbench.time(["sh", "-c", "swiftc main.swift -o main && ./main"], in: folder)
}

func measureWatch() throws {
  let bench = try Workbench.get()
  let exercise = try bench.course.exercise(named: "04")
  let watch = Process()
  let keys = Pipe()
  let screen = Pipe()
  func awaitLine(_ words: String) throws {
    var seen = ""
    while !seen.contains(words) {
      let data = screen.fileHandleForReading.availableData
      guard !data.isEmpty else { throw CourseError("watch ended: \(seen)") }
      seen += String(decoding: data, as: UTF8.self)
    }
  }
  // A student mostly saves answers that still fail.
  var answer = try exercise.reference()
  answer[0].text = answer[0].text.replacing(pattern: "self.stored = sum", with: "self.stored = 5")
  try Workbench.save(answer, for: exercise, in: bench.course.root)
  watch.executableURL = URL(fileURLWithPath: bench.program)
  watch.arguments = ["watch", "04"]
  watch.currentDirectoryURL = bench.course.root
  watch.standardInput = keys
  watch.standardOutput = screen
  watch.standardError = screen
  try watch.run()
  defer { keys.fileHandleForWriting.write(Data("q".utf8)) }
  try awaitLine("q quit")
  let times = try inTurns(9) {
    try Workbench.save(answer, for: exercise, in: bench.course.root)
    return try seconds { try awaitLine("q quit") }
  } _: {
    try floorTime()
  }
  row("Save to verdict in `course watch`, Exercise 04", against: floorName, times)
}

func measureAudit() throws {
  let bench = try Workbench.get()
  let exercise = try bench.course.exercise(named: "07")
  let file = "\(exercise.paths.answer)/CancellableOperation.swift"
  let times = try (0..<6).map { _ in
    try Workbench.save(exercise.reference(), for: exercise, in: bench.course.root)
    return try Workbench.time([bench.program, "audit", file], in: bench.course.root)
  }
  row("`course audit` of a base class", duration(median(times.dropFirst())))
}
