import Basics
import CourseEngine
import Foundation
import Toolchain

/// A scratch copy of the course, with `course` built for debugging, as `swift run` leaves it.
struct Workbench: Sendable {
  private static let shared = Result { try Workbench() }
  /// It is fresh until the first call of `get()`.
  static let clone = Result { try freshCopy() }
  private static let scratch: URL = {
    let folder = FileManager.default.temporaryDirectory / "benchmarks-\(UUID().uuidString)"
    Shutdown.add(folder.remove)
    return folder
  }()

  let course: Course
  let program: String

  static func get() throws -> Workbench { try shared.get() }

  /// A place for a new folder, which is removed when the benchmarks end.
  static func newFolder() -> URL { scratch / UUID().uuidString }

  private init() throws {
    course = try Course(root: Self.clone.get())
    try Command(["swift", "build", "--product", "course"], in: course.root).output()
    let products = try Command(["swift", "build", "--show-bin-path"], in: course.root).output()
    program = products.trimmed + "/course"
  }

  /// Makes a students' handout with its tests built. It is where `swift test` is timed, since it
  /// has only the checks to build and run.
  func handout() throws -> URL {
    let handout = Self.scratch / "handout"
    guard !handout.exists else { return handout }
    try Command([program, "handout", handout.path], in: course.root).output()
    // Its first check tries the compiler and the explorer, which is done only once.
    let sums = try course.exercise(named: "04")
    try Self.save(sums.reference(), for: sums, in: handout)
    try Command(["swift", "test", "--filter", sums.paths.module], in: handout).output()
    return handout
  }

  /// The course as a clone would have it, with nothing built and nothing started.
  static func freshCopy() throws -> URL {
    let original = try Course.find()
    let copy = newFolder()
    try copy.makeFolder()
    for item in original.root.children {
      try FileManager.default.copyItem(at: item, to: copy / item.lastPathComponent)
    }
    for exercise in try original.exercises() {
      try exercise.stubs.write(to: exercise.paths.answer, in: copy)
    }
    return copy
  }

  /// Saves `answer` with a declaration that is new every time, so that no cache has seen it.
  static func save(_ answer: [SourceFile], for exercise: Exercise, in root: URL) throws {
    var answer = answer
    answer[0].text += "\nstruct Edit\(UInt64.random(in: 0..<(.max))) {}\n"
    try answer.write(to: exercise.paths.answer, in: root)
  }

  static func time(_ arguments: [String], in folder: URL, exits status: Int32 = 0) throws -> Double
  {
    try seconds {
      let completion = try Command(arguments, in: folder).run()
      guard completion.ending == .exited(status) else {
        throw CourseError("\(arguments) ended unexpectedly:\n\(completion.output.suffix(2000))")
      }
    }
  }

  func check(_ answer: [SourceFile], for exercise: Exercise) throws -> Double {
    try Self.save(answer, for: exercise, in: course.root)
    return try Self.time([program, "check", exercise.id], in: course.root)
  }
}
