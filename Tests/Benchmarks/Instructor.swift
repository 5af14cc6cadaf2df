import Basics
import CourseEngine
import Foundation
import Toolchain

func measureGrading() throws {
  let bench = try Workbench.get()
  let all = try bench.course.exercises()
  let exercises = all.filter { ("05"..."08").contains($0.id) }
  // The first run prepares the checks and proves the references, which is done only once.
  _ = try bench.grade(students: 1, exercises: exercises)
  let small = try bench.grade(students: 3, exercises: exercises)
  let large = try bench.grade(students: 30, exercises: exercises)
  let handout = try bench.handout()
  for exercise in all { try exercise.stubs.write(to: exercise.paths.answer, in: handout) }
  // The first run builds what is built only once.
  _ = try swiftTestTime(exercises, in: handout)
  let theirs = try 30 * swiftTestTime(exercises, in: handout)
  row("Grading 30 students, 4 exercises", against: "`swift test` for each", (large.grading, theirs))
  let few = "3 students"
  row("The same", against: few, (large.grading, small.grading))
  row("The grader's own peak memory", against: few, (large.megabytes, small.megabytes)) {
    "\(Int($0)) MB"
  }
  row("`sample`, 30 students", against: few, (large.sampling, small.sampling))
}

/// One answer that traps or doesn't compile would stop `swift test` early, and one that hangs would
/// hold it up. So it gets correct answers only.
private func swiftTestTime(_ exercises: [Exercise], in folder: URL) throws -> Double {
  for exercise in exercises { try Workbench.save(exercise.reference(), for: exercise, in: folder) }
  return try Workbench.time(["swift", "test"], in: folder)
}

/// Runs its arguments, and prints their resident memory in kilobytes twice a second.
private let sampler: String =
  #""$@" >/dev/null & while ps -o rss= -p $!; do sleep 0.5; done; wait $!"#

extension Workbench {
  /// Grades a new generated class, and makes sure that the marks are the expected ones.
  fileprivate func grade(students: Int, exercises: [Exercise]) throws -> (
    sampling: Double, grading: Double, megabytes: Double
  ) {
    let folder = Self.newFolder()
    let selection = ["--exercises", exercises.map(\.id).joined(separator: ",")]
    let size = ["--students", "\(students)", "--seed", "\(students * 100 + exercises.count)"]
    let sample = [program, "sample", folder.path] + size + selection
    let sampling = try Self.time(sample, in: course.root)
    let grade = [program, "grade", "\(folder.path)/submissions.zip", "--out", "\(folder.path)/out"]
    let sampled = Command(["sh", "-c", sampler, "sh"] + grade + selection, in: course.root)
    var samples = ""
    let time = try seconds { samples = try sampled.output() }
    let kilobytes = samples.lines.compactMap { Double($0.trimmed) }.max() ?? .nan

    let idAndTotal = #"(\d+,[\d.]+),"#
    let marks = try SourceFile(folder / "out/grades.csv").text.captures("(?m)^[^,]*,\(idAndTotal)")
    let expected = try SourceFile(folder / "expected.csv").text.captures("(?m)^\(idAndTotal)")
    guard marks.count == students, Set(marks) == Set(expected) else {
      let wrong = Set(marks).symmetricDifference(expected)
      throw CourseError("The marks are not those expected: \(wrong)")
    }
    return (sampling, time, kilobytes / 1024)
  }
}
