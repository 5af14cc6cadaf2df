import CourseEngine
import Foundation

func measureGrading() throws {
  let bench = try Workbench.get()
  let (size, last) = (
    setting("STUDENTS", default: 100), setting("EXERCISES", default: bench.course.ids.count)
  )
  let exercises = Array(try bench.course.exercises().prefix(last))
  let selection = ["--exercises", exercises.map(\.id).joined(separator: ",")]

  func generate(_ size: Int, seed: Int) throws -> URL {
    let folder = Workbench.scratch / "class\(seed)"
    let sample = [bench.program, "sample", folder.path, "--layout", "clones"]
    let output = try Command(
      sample + ["--students", "\(size)", "--seed", "\(seed)"] + selection, in: bench.course.root
    ).output()
    return URL(fileURLWithPath: output.trimmed.lines.last ?? "")
  }
  func grade(_ submissions: URL) throws -> Double {
    let out = Workbench.scratch / UUID().uuidString
    return try Workbench.time(
      [bench.program, "grade", submissions.path, "--out", out.path] + selection,
      in: bench.course.root)
  }
  _ = try grade(generate(1, seed: 2))
  let submissions = try generate(size, seed: 1)
  let ours = try grade(submissions)

  // With one wrong answer that traps or doesn't compile, `swift test` stops and grades nothing. So
  // it gets the students who cost it least: all their answers are right.
  let filters = exercises.flatMap { ["--filter", $0.module] }
  func swiftTest(in folder: URL) throws -> Double {
    for exercise in exercises {
      try Workbench.save(exercise.reference(), for: exercise, in: folder)
    }
    return try Workbench.time(["swift", "test"] + filters, in: folder)
  }
  let warm = median(try (0..<3).map { _ in try swiftTest(in: bench.handout) })
  let clone = Workbench.scratch / "clone"
  try Command([bench.program, "handout", clone.path], in: bench.course.root).output()
  let what = "Grading \(size) students, \(exercises.count) exercises"
  row(
    what, against: "`swift test` in each student's copy",
    (ours, try swiftTest(in: clone) * Double(size)))
  row(
    "The same", against: "`swift test` in one copy that is already built",
    (ours, warm * Double(size)))
}
