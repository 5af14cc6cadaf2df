import Basics
import Foundation

/// A program to run. Its arguments go to it as they are, never through a shell.
package struct Command: Sendable {
  package struct Limits: Sendable {
    /// A last resort: a check notices its own hangs long before, without looking at a clock.
    package var seconds: Int
    package var megabytes: Int
    package var processes: Int = 64
    package var outputBytes: Int = 1 << 20
    /// How much its folder may hold in a sandbox.
    package var folderMegabytes: Int = 128

    package static let check = Limits(seconds: 180, megabytes: 512)
    package static let compiler = Limits(seconds: 180, megabytes: 2048)
    package static let swiftPM = Limits(
      seconds: 900, megabytes: 8192, processes: 512, outputBytes: 1 << 24, folderMegabytes: 4096)
    /// For programs that handle none of a student's code.
    package static let trusted = Limits(
      seconds: 3600, megabytes: 1 << 20, processes: 4096, outputBytes: 1 << 26)
  }

  package var arguments: [String]
  /// Where it runs, and the only place where it needs to write.
  package var folder: URL
  /// The folders that it reads, besides the system's and the toolchain's.
  package var reads: [URL] = []
  /// Added to this process's environment.
  package var environment: [String: String] = [:]
  /// Its standard input. It must fit a pipe's buffer.
  package var input: String = ""
  package var limits: Limits
  /// Whether it runs somebody's code, and doesn't only compile or link it.
  package var runsAnswer: Bool = false
  /// If so, it knows no environment but `environment`, and the size of its folder is limited.
  package var isConfined: Bool = false
  /// True for a sandbox that keeps all its processes as descendants, where they are quick to find.
  package var adoptsOrphans: Bool = false
  /// Whether standard error goes to the completion's `report`, so that a warning spoils no output.
  package var reportsErrors: Bool = false

  /// A compiler's own cache. If it fails on a file in there, the file is removed for it to make again.
  var moduleCache: URL?

  package init(_ arguments: [String], in folder: URL, limits: Limits = .trusted) {
    self.arguments = arguments
    self.folder = folder
    self.limits = limits
  }

  package static var searchPath: String {
    ProcessInfo.processInfo.environment["PATH"] ?? "/usr/bin:/bin"
  }

  /// Where `PATH` finds a program.
  package static func locate(_ program: String, on path: String = searchPath) -> URL? {
    let candidates = path.split(separator: ":").map { URL(fileURLWithPath: String($0)) / program }
    return candidates.first { FileManager.default.isExecutableFile(atPath: $0.path) }
  }
}

/// How a command ended, and what it wrote.
package struct Completion: Sendable {
  package enum Ending: Equatable, Sendable {
    case exited(Int32)
    case signalled(Int32)
    case outOfTime, outOfMemory, tooManyProcesses, tooMuchOutput, outOfSpace

    /// In words that follow "it".
    package var phrase: String {
      switch self {
      case .exited(let status): "exited with status \(status)"
      case .signalled(let number): "got signal \(number)"
      case .outOfTime: "ran for too long"
      case .outOfMemory: "used too much memory"
      case .tooManyProcesses: "started too many processes"
      case .tooMuchOutput: "printed too much"
      case .outOfSpace: "wrote too much to the disk"
      }
    }
  }

  package let ending: Ending
  /// Standard output and standard error, together.
  package let output: String
  /// What it wrote to descriptor 3.
  package var report: String
  /// Whether it ran in a sandbox.
  var wasConfined: Bool = false

  package var succeeded: Bool { ending == .exited(0) }

  /// The signal that ended it. A sandbox passes on its child's as a shell would.
  package var signal: Int32? {
    switch ending {
    case .signalled(let number): number
    case .exited(let code) where (129..<160).contains(code): code - 128
    default: nil
    }
  }
}
