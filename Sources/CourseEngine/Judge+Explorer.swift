import Foundation
import Interleavings

extension Judge {
  /// What compiles explorer programs into `programs`. Its library is built now if it isn't there,
  /// outside any sandbox.
  package func workshop(programs: URL) throws -> Workshop {
    do {
      return try Workshop(
        sources: course.root / "Sources/Interleavings", libraries: course.cache / "explorer",
        programs: programs, compiler: URL(fileURLWithPath: toolchain.program("swiftc")),
        flags: ["-module-cache-path", support.moduleCache.path] + toolchain.compileFlags)
    } catch let error as ExplorerError {
      throw CourseError(error.description)
    }
  }

  /// Gives the checks that were built in `folder` what they need to explore schedules, if they do.
  func equipping(
    _ command: @escaping @Sendable (Check) -> Command, of exercise: Exercise, in folder: URL
  ) throws -> @Sendable (Check) -> Command {
    guard exercise.checkFiles.contains(where: { $0.text.contains("Exploration(") }) else {
      return command
    }
    let workshop = try workshop(programs: folder / "explorer")
    let library = course.root / "Sources/AsyncOperations"
    let environment = [
      "COURSE_WORKSHOP": String(decoding: try workshop.json(), as: UTF8.self),
      "COURSE_ANSWER": (folder / exercise.path).path, "COURSE_LIBRARY": library.path,
    ]
    let reads = [workshop.library, library, support.moduleCache]
    return { check in
      var command = command(check)
      command.environment.merge(environment) { $1 }
      command.reads += reads
      return command
    }
  }
}
