import Basics
import Foundation
import Schedules
import Toolchain

/// A program that has been built for the explorer. Each request runs it once.
package struct ExploredProgram: Sendable {
  /// The program ended without a report.
  package struct Crash: Error {
    /// What was being done.
    package let scenario: String
    /// The message of the trap, if there was one.
    package let reason: String
    package let completion: Completion
  }

  static let name: String = "program"

  let folder: URL
  /// As the user wrote them, under the names that the compiler was given.
  package let files: [SourceFile]
  let libraries: [URL]
  /// Where each file is, if that is known.
  private var paths: [URL] = []
  /// What earlier reports have looked up, since that takes longer than a run.
  let knownAddresses = Locked<(callers: [UInt: Place], symbols: [UInt: String])>(([:], [:]))

  init(in folder: URL, files: [SourceFile], libraries: [URL]) {
    self.folder = folder
    self.files = files
    self.libraries = libraries
  }

  func located(at paths: [URL]) -> ExploredProgram {
    var program = self
    program.paths = paths
    return program
  }

  /// As a message names the file.
  func path(ofFile index: Int) -> String {
    paths.isEmpty ? files[index].name : paths[index].shortPath
  }

  /// The program's own file, from which it can be made again without a compiler.
  package func executable() throws -> Data { try (folder / Self.name).read() }

  /// - Throws: ``Crash``, if the code under examination may have caused it.
  package func run(_ request: Request, by run: Runner = { try $0.run() }) throws -> LocatedReport {
    var command = Command([(folder / Self.name).path], in: folder, limits: .check)
    // A run that ends with idle workers can't free what they hold, and somebody's own tests have many.
    if !paths.isEmpty { command.limits.megabytes = Command.Limits.compiler.megabytes }
    // A recording has every thread in each of its frames.
    if case .record = request.action {
      command.limits.outputBytes = Command.Limits.trusted.outputBytes
    }
    command.input = String(decoding: try JSONEncoder().encode(request), as: UTF8.self)
    command.environment = ["SWIFT_BACKTRACE": "enable=no", "SWIFT_DETERMINISTIC_HASHING": "1"]
    command.reads = libraries
    command.runsAnswer = true
    let completion = try command.runWithRetry(by: run)
    guard !completion.report.isEmpty || completion.wasStopped else {
      throw CourseError("The explorer's program did not start:\n\(completion.output.suffix(3000))")
    }
    let report = try Self.report(in: completion)
    return LocatedReport(report, map: SourceMap(of: report, in: self, by: run))
  }

  /// - Throws: If any part of the program went unexamined.
  package func runFully(_ request: Request) throws -> LocatedReport {
    do {
      let report = try run(request)
      guard let obstacle = report.obstacle else { return report }
      throw CourseError(Terminal.harmless("The program can't be explored, because \(obstacle)."))
    } catch let crash as Crash {
      throw CourseError("The program crashed outside the explorer's control. \(crash.reason)")
    }
  }

  private static func report(in completion: Completion) throws -> Report {
    var scenario = ""
    var reason = "It \(completion.ending.phrase)."
    for line in completion.report.lines {
      switch try? Reply(json: Data(line.utf8)) {
      case .began(let title): scenario = title
      case .crashed(let message): reason = message
      case .outOfThreads: throw CourseError.outOfThreads
      case .report(let report) where completion.succeeded: return report
      case .report, nil: break
      }
    }
    throw Crash(scenario: scenario, reason: reason, completion: completion)
  }
}

extension ExploredProgram {
  /// Makes a program again from its `executable()`.
  package init(executable: Data, of files: [SourceFile], compiler: Compiler, in folder: URL) throws
  {
    try (folder / Self.name).write(executable)
    chmod((folder / Self.name).path, 0o755)
    self.init(
      in: folder, files: files.withNamesForCompiler, libraries: try compiler.exploredFolders(of: [])
    )
  }
}

extension Schedule {
  /// From a token that a user has typed.
  package init(typed token: String) throws {
    guard let schedule = Schedule(token: token) else {
      throw CourseError(Terminal.harmless("'\(token)' is not a replay token."))
    }
    self = schedule
  }
}

extension URL {
  /// From the current folder, if it lies below that.
  var shortPath: String {
    let here = URL(fileURLWithPath: FileManager.default.currentDirectoryPath).resolved
    return isInside(here)
      ? pathComponents.dropFirst(here.pathComponents.count).joined(separator: "/") : path
  }
}
