// swift-tools-version: 6.0
import Foundation
import PackageDescription

/// The catalog: one entry for each lesson, with the modules that it and its exercise import.
let catalog: [Unit] = [
  Unit("00"),
  Unit("01"),
  Unit("02"),
  Unit("03", lesson: ["Interleavings"]),
  Unit("04", lesson: ["AsyncOperations"], exercise: ["AsyncOperations"]),
  Unit(
    "05", lesson: ["AsyncOperations", "PictureKit"], exercise: ["AsyncOperations"],
    checks: ["PictureKit"]),
  Unit("06", lesson: ["AsyncOperations"], exercise: ["AsyncOperations"]),
  Unit("07", lesson: ["AsyncOperations"]),
  Unit(
    "08", lesson: ["AsyncOperations", "PictureKit"], exercise: ["AsyncOperations", "PictureKit"]),
  Unit("09", lesson: ["AsyncOperations"], exercise: ["AsyncOperations"]),
  Unit("10", lesson: ["AsyncOperations", "AsyncOperationsTesting"], exercise: ["AsyncOperations"]),
  Unit("11", lesson: ["AsyncOperations"], exercise: ["CheckKit"], checks: ["AsyncOperations"]),
  Unit(
    "12", lesson: ["AsyncOperations", "PictureKit"], exercise: ["AsyncOperations"],
    checks: ["PictureKit"]),
  Unit("13", checks: ["AsyncOperations"]),
  Unit("14"),
  Unit("15", lesson: ["AsyncOperations"], checks: ["AsyncOperations"]),
]

/// A module, with those that it imports.
let exploring: [String] = ["Exploring", "Basics", "Schedules", "SwiftSource", "Toolchain"]
let engine: [String] = ["CourseEngine", "Questions"] + exploring
let support: [String] = ["TestSupport", "Basics", "CheckKit", "Schedules"]

let machinery: [Target] = [
  module("AsyncOperations"),
  module("AsyncOperationsTesting"),
  module("Basics"),
  module("PictureKit"),
  module("Questions", imports: ["Basics"]),
  module("Schedules", imports: ["Basics"]),
  module("Interleavings", imports: ["Basics", "Schedules"]),
  module("LessonKit", imports: ["Basics", "Questions", "Schedules"]),
  module(
    "CheckKit",
    imports: ["AsyncOperations", "AsyncOperationsTesting", "Basics", "Interleavings", "Schedules"]),
  module("SwiftSource", imports: ["Basics"]),
  module("Toolchain", imports: ["Basics"]),
  module("Exploring", imports: ["Basics", "Schedules", "SwiftSource", "Toolchain"]),
  module("CourseEngine", imports: exploring + ["Questions"]),
  module("Grading", imports: engine),
  module("Audit", imports: exploring),
  .executableTarget(
    name: "course", dependencies: dependencies(engine + ["Audit", "Grading", "Questions"])),
]

let tests: [Target] = [
  .target(name: "TestSupport", dependencies: ["Basics", "CheckKit"], path: "Tests/TestSupport"),
  .executableTarget(
    name: "Benchmarks", dependencies: dependencies(engine + ["AsyncOperations", "Interleavings"]),
    path: "Tests/Benchmarks", exclude: notCompiled(in: "Tests/Benchmarks")),
  test(
    "AsyncOperationsTests",
    imports: support + ["AsyncOperations", "AsyncOperationsTesting", "PictureKit"]),
  test("KitTests", imports: support + ["LessonKit", "PictureKit", "Questions"]),
  test("ToolchainTests", imports: support + ["Toolchain"]),
  test("LessonTests", imports: support + engine + ["PictureKit", "Questions"]),
  test("ProjectTests", imports: support + engine + ["Audit"]),
  test("CourseEngineTests", imports: support + engine),
  test("InterleavingsTests", imports: support + exploring + ["Interleavings"]),
  test("AuditTests", imports: support + exploring + ["Audit"]),
  test("GradingTests", imports: support + engine + ["Grading", "PictureKit"]),
]

let package = Package(
  name: "AsyncOperations",
  platforms: [.macOS(.v13), .iOS(.v16)],
  products: [
    .library(name: "AsyncOperations", targets: ["AsyncOperations"]),
    .library(name: "AsyncOperationsTesting", targets: ["AsyncOperationsTesting"]),
    .executable(name: "course", targets: ["course"]),
  ],
  // A students' handout has the checks, but not the tests of the course's own machinery.
  targets: machinery + catalog.flatMap(\.targets) + tests.filter { exists("Tests/\($0.name)") },
  swiftLanguageModes: [.v6]
)

// Indexing the system's modules would add seconds to a student's first build. SwiftPM takes no such
// flag from a package that it has fetched as a dependency.
if !Context.packageDirectory.contains("/checkouts/") {
  for target in package.targets {
    target.swiftSettings = [.unsafeFlags(["-index-ignore-system-modules"])]
  }
}

/// An exercise, its checks, and its lesson if it has one.
struct Unit {
  let targets: [Target]

  init(_ id: String, lesson: [String] = [], exercise: [String] = [], checks: [String] = []) {
    let answers: String = "\(Context.environment["COURSE_EXERCISES"] ?? "Exercises")/Exercise\(id)"
    // The checks run the `course` program, so it must be built with them.
    let forChecks: [String] = ["CheckKit", "course", "Exercise\(id)"] + exercise + checks
    let program: Target = .executableTarget(
      name: "Lesson\(id)", dependencies: dependencies(["LessonKit"] + lesson),
      path: "Lessons/Lesson\(id)", exclude: notCompiled(in: "Lessons/Lesson\(id)"))
    let task: [Target] = [
      // An answer sees only what is public, as it does under `course`.
      .target(
        name: "Exercise\(id)", dependencies: dependencies(exercise), path: answers,
        exclude: notCompiled(in: answers), packageAccess: false),
      test("Exercise\(id)Checks", imports: forChecks),
    ]
    let examples: Target = .testTarget(
      name: "Lesson\(id)Tests", dependencies: dependencies(["Lesson\(id)"]),
      path: "Lessons/Lesson\(id)/Tests")
    targets = [program, examples].filter { exists($0.path ?? "") } + task
  }
}

func module(_ name: String, imports: [String] = []) -> Target {
  .target(
    name: name, dependencies: dependencies(imports), exclude: notCompiled(in: "Sources/\(name)"))
}

func test(_ name: String, imports: [String]) -> Target {
  .testTarget(
    name: name, dependencies: dependencies(imports), exclude: notCompiled(in: "Tests/\(name)"))
}

func dependencies(_ names: [String]) -> [Target.Dependency] {
  Set(names).sorted().map { .target(name: $0) }
}

/// What stands beside a target's code to be read, or to be compiled later by `course`.
func notCompiled(in folder: String) -> [String] {
  let path: String = "\(Context.packageDirectory)/\(folder)"
  let names: [String] = (try? FileManager.default.contentsOfDirectory(atPath: path)) ?? []
  let others: [String] = ["Pictures", "Levels", "Alternatives", "Resources", "Explored", "Tests"]
  // Beside an answer, any folder is the instructor's.
  let isAnswer: Bool = !folder.hasPrefix("Tests") && folder.contains("/Exercise")
  return names.sorted().filter { name in
    if name.hasSuffix(".swift") || name.hasSuffix(".docc") || name.hasPrefix(".") { return false }
    return name.contains(".") || others.contains(name) || isAnswer
  }
}

func exists(_ path: String) -> Bool {
  FileManager.default.fileExists(atPath: "\(Context.packageDirectory)/\(path)")
}
