import Foundation
import Interleavings

/// Tries the student's code under every schedule.
///
/// The answer is compiled a second time, against the explorer's stand-ins. Checks that share an
/// `Exploration` share that program. Where the stand-ins fall short, nothing is held against the
/// student, so a check must also gather evidence on real threads.
public struct Exploration: Sendable {
  private let file: String
  private let driver: String
  private let library: [String]
  private let exercise: ExerciseFolder

  /// - Parameters:
  ///   - file: The file that declares what `driver` uses.
  ///   - usesLibrary: Whether the answer builds on the library's `AsyncOperation`.
  ///   - driver: Top-level code that ends in a call of `Explorer.main`.
  public init(
    of file: String, usesLibrary: Bool = false, module: String = #fileID,
    checkFile: String = #filePath, driver: String
  ) {
    self.file = file
    self.driver = driver
    library =
      usesLibrary ? ["AsyncOperation", "DependencyLink", "Handlers", "Lifecycle", "Platform"] : []
    exercise = ExerciseFolder(module: module, checkFile: checkFile)
  }

  /// Examines a base class whose work goes in `main()`.
  ///
  /// - Parameters:
  ///   - finish: The code with which a subclass ends its work.
  ///   - read: Code that must be safe on any thread, besides `Operation`'s own properties.
  ///   - exemptions: Faults that the exercise doesn't ask the student to avoid.
  public init(
    baseClass name: String, finish: String, read: String = "", exemptFrom exemptions: [Fault] = [],
    module: String = #fileID, checkFile: String = #filePath
  ) {
    self.init(
      of: "\(name).swift", module: module, checkFile: checkFile,
      driver: """
        final class ExploredJob: \(name) {
          override func main() { Interleavings.Subject.work() }
          func endExploredWork() { \(finish) }
          func readExploredState() { \(read) }
        }
        Interleavings.Explorer.main(examining: .init(
          make: { ExploredJob() }, finish: { $0.endExploredWork() },
          read: { $0.readExploredState() },
          exemptFrom: [\(exemptions.map { ".\($0)" }.joined(separator: ", "))]))
        """)
  }

  /// Fails the check, with the schedule, if any schedule shows one of `faults`. So does a
  /// deadlock or the like on the way, since it hides whatever would have come after.
  public func expectNo(_ faults: Fault...) throws {
    switch try outsideThisProcess({ try explore(faults) }) {
    case .unexplored(let reason):
      note("Judged on real threads only. Schedules were not explored, because \(reason).")
    case .ran(.crashed(let scenario, let output)):
      throw CheckFailure("\(scenario), with the explorer steering. The program crashed. \(output)")
    case .ran(.explored(let report)):
      let finding =
        report.findings.first { faults.contains($0.fault) }
        ?? report.findings.first { Fault.symptoms.contains($0.fault) }
      if let finding {
        throw CheckFailure("\(finding)\n\n(course audit calls this \(finding.fault.rawValue).)")
      }
      note("Explored \(report.coverage).")
    }
  }

  private enum Attempt {
    case ran(ExplorerProgram.Outcome)
    case unexplored(String)
  }

  private func explore(_ faults: [Fault]) throws -> Attempt {
    let places = try ExplorerPlaces(for: exercise, file: file)
    let names = try FileManager.default.contentsOfDirectory(atPath: places.answer.path)
      .filter { $0.hasSuffix(".swift") && !$0.hasPrefix(".") }.sorted()
    var program = try build(names, places)
    if let obstacle = program.obstacles.first {
      // The obstacle may lie in the exercise's other task.
      guard names[obstacle.file] != file, let alone = try? build([file], places),
        alone.obstacles.isEmpty
      else { return .unexplored("\(obstacle.reason) (\(names[obstacle.file]):\(obstacle.line))") }
      program = alone
    }
    let outcome = try program.run(arguments: faults.map(\.rawValue))
    if case .explored(let report) = outcome, let reason = report.obstacle, report.findings.isEmpty {
      return .unexplored(reason)
    }
    return .ran(outcome)
  }

  private func build(_ names: [String], _ places: ExplorerPlaces) throws -> ExplorerProgram {
    try ExplorerProgram(
      files: names.map { try .init(contentsOf: places.answer.appendingPathComponent($0)) },
      support: library.map {
        try .init(contentsOf: places.library.appendingPathComponent("\($0).swift"))
      },
      driver: driver, module: "AsyncOperations", in: places.workshop)
  }

  /// While the compiler works, every thread here sleeps. The watchdog must not call that a hang.
  private func outsideThisProcess(_ body: @escaping @Sendable () throws -> Attempt) throws
    -> Attempt
  {
    let (result, done) = (Locked<Result<Attempt, any Error>?>(nil), DispatchSemaphore(value: 0))
    Thread.detachNewThread {
      result.value = Result(catching: body)
      done.signal()
    }
    while true {
      returning("The explorer never answered.") { _ = done.wait(timeout: .now() + 0.2) }
      switch result.value {
      case .success(let attempt): return attempt
      case .failure(let error):
        throw ToolFault(
          message: "Can't explore schedules, through no fault of the answer. \(error)")
      case nil: continue
      }
    }
  }
}

struct ToolFault: Error {
  let message: String
}
