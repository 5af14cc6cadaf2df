import Basics
import Exploring
import Foundation
import Questions
import Toolchain

/// The runs that a book shows. All of them happen while it is built.
extension Book {
  /// Lessons run one at a time, since a busy machine would stretch their timelines.
  func recordLesson(_ paths: UnitPaths, in cache: Cache) throws -> LessonPages {
    progress("Running \(paths.lessonProgram)…")
    let program = try program?(paths) ?? build(paths)
    let file = course.root / paths.questions
    return try cache.withScratchFolder { folder in
      var command = Command([program.path, "--record", "scenes.json"], in: folder)
      command.environment["TMPDIR"] = folder.path
      let run = try command.run()
      guard run.succeeded else {
        throw CourseError(
          "\(paths.lessonProgram) failed, so it can't be shown:\n\(run.output.suffix(1500))")
      }
      // A scene may name a file that it has saved, but the reader has no such folder.
      let json = try TextFile(folder / "scenes.json").text.replacingOccurrences(
        of: folder.path, with: "…")
      return LessonPages(
        paths: paths, page: try SourceFile(course.root / paths.lessonPage).text,
        scenes: try [RecordedScene](json: Data(json.utf8)),
        questions: file.exists ? try Question.all(in: file) : [])
    }
  }

  private func build(_ paths: UnitPaths) throws -> URL {
    try Command(["swift", "build", "--product", paths.lessonProgram], in: course.root).output()
    let question = Command(["swift", "build", "--show-bin-path"], in: course.root)
    return URL(fileURLWithPath: try question.output().trimmed) / paths.lessonProgram
  }

  func recordLevels(_ levels: [Level], with compiler: Compiler) throws -> [LevelPage] {
    let versions = levels.flatMap { [(level: $0, isFixed: false), (level: $0, isFixed: true)] }
    let width = ProcessInfo.processInfo.activeProcessorCount
    let graphs = try versions.parallelMap(width: width) { [progress] level, isFixed in
      if !isFixed { progress("Playing \(level.name) in every order…") }
      do {
        return try Self.graph(
          of: isFixed ? level.fixed : level.faulty, mustFail: !isFixed, with: compiler)
      } catch {
        throw CourseError(
          "The \(isFixed ? "fixed " : "")level \(level.name) can't be shown. \(error.reason)")
      }
    }
    return levels.indices.map {
      LevelPage(level: levels[$0], faulty: graphs[2 * $0], fixed: graphs[2 * $0 + 1])
    }
  }

  private static func graph(of file: SourceFile, mustFail: Bool, with compiler: Compiler) throws
    -> MoveGraph
  {
    try compiler.withProgram(file) { program, report in
      let graph = try MoveGraph(
        everyOrderOf: Stepper(program, schedule: report.findings.first?.replay))
      guard graph.canFail == mustFail, mustFail || report.findings.isEmpty else {
        throw CourseError(mustFail ? "No order wins it." : "It can still fail.")
      }
      return graph
    }
  }
}
