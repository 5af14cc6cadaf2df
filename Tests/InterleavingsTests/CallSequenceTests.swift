import Basics
import Exploring
import Foundation
import Schedules
import TestSupport
import Toolchain
import XCTest

/// Makes the same generated calls on the real types and on the stand-ins, and compares what they
/// return and whether they trap.
final class CallSequenceTests: LongTestCase {
  private typealias Sequence = (family: String, numbers: [Int])

  func testTheStandInsDoWhatTheRealTypesDo() throws {
    let file = try SourceFile(
      URL(fileURLWithPath: #filePath).parent / "Resources/Calls/Calls.swift")
    let families = file.text.captures(#"private func (\w+)\(_ log: Transcript\)"#).map { $0[0] }
    var random = SeededGenerator(seed: 1)
    let count = ProcessInfo.processInfo.environment["COURSE_PROGRAMS"].flatMap { Int($0) } ?? 400
    let sequences = (0..<count).map { index in
      (families[index % families.count], (0..<2 + random.below(6)).map { _ in random.below(2_520) })
    }
    try Compiler.shared.get().cache.withScratchFolder { folder in
      let real = try realResults(of: sequences, in: file, folder: folder / "real")
      let explored = try exploredResults(of: sequences, in: file, folder: folder / "explored")
      for (index, sequence) in sequences.enumerated() {
        XCTAssertEqual(explored[index], [real[index]], "\(sequence)")
      }
      XCTAssertGreaterThan(real.count { $0 == "trap" } * 20, count)
      XCTAssertGreaterThan(Set(real).count, 100)
    }
  }

  /// Each in a process of its own, since it may trap.
  private func realResults(of sequences: [Sequence], in file: SourceFile, folder: URL) throws
    -> [String]
  {
    let main = SourceFile(
      name: "main.swift",
      text: """
        let words = CommandLine.arguments
        print(transcript(of: words[1], numbers: words.dropFirst(2).compactMap { Int($0) }))
        """)
    let compiler = try Compiler.shared.get()
    let swiftc = compiler.swiftc(module: "Calls", languageMode: 5) + ["-o", "calls"]
    try compiler.command(swiftc + [file, main].write(to: ".", in: folder), in: folder).output()
    return try sequences.parallelMap(width: 4) { family, numbers in
      var command = Command(
        [(folder / "calls").path, family] + numbers.map(String.init), in: folder)
      command.environment = ["SWIFT_BACKTRACE": "enable=no"]
      let completion = try command.run()
      return completion.succeeded ? completion.output.trimmed : "trap"
    }
  }

  private func exploredResults(of sequences: [Sequence], in file: SourceFile, folder: URL) throws
    -> [Set<String>]
  {
    let lines = sequences.map { ([$0.family] + $0.numbers.map(String.init)).joined(separator: " ") }
    let driver = """
      let lines = \(lines.joined(separator: "\n").debugDescription).split(separator: "\\n")
      var seen = lines.map { _ in Set<String>() }
      var begun = lines.map { _ in 0 }
      var ended = begun
      let scenarios = lines.enumerated().map { index, line in
        Scenario("Calls") { _ in
          let words = line.split(separator: " ")
          begun[index] += 1
          let text = transcript(of: String(words[0]), numbers: words.compactMap { Int($0) })
          seen[index].insert(text)
          ended[index] += 1
        }
      }
      let last = Scenario("Results") { run in
        let all = lines.indices.map { seen[$0].union(begun[$0] > ended[$0] ? ["trap"] : []) }
        run.report(.wrongResult, String(decoding: try! JSONEncoder().encode(all), as: UTF8.self))
      }
      Explorer.main(scenarios + [last])
      """
    let program = try ExploredProgram(of: [file], driver: driver, in: folder)
    let report = try program.runFully(Request(.search(Budget(preemptions: nil, inOrder: 10))))
    XCTAssertEqual(report.findings.map(\.id), ["trap", "wrong-result"])
    return try [Set<String>](json: Data(XCTUnwrap(report.findings.last).message.utf8))
  }
}
