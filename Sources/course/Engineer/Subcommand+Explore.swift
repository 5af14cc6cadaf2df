import Basics
import CourseEngine
import Exploring
import Foundation
import Schedules
import Toolchain

extension Subcommand {
  static let explore = Subcommand(
    name: "explore", usage: "FILE…", count: 1...Int.max,
    summary: "Run your func scenario() under many schedules, and show one in which it fails.",
    options: [
      Option("--entry", "NAME", help: "The function to run, if it is not called scenario."),
      Option("--schedules", "N", help: "Try up to N schedules, however long they take."),
      Option("--seed", "N", help: "Try other random schedules. The default is 0."),
      Option("--allow", "ID", help: "Pass over findings with this id. It may be repeated."),
      Option("--replay", "TOKEN", help: "Run only the schedule that a finding named."),
      Option("--step", help: "Be the scheduler: choose by hand who runs next."),
      Option("--html", "FILE", help: "Write the failing run as a page."),
      Option("--json", help: "Print the findings as JSON."),
    ]
  ) { arguments in
    var seen: Set<URL> = []
    let paths = arguments.plain.map { URL(fileURLWithPath: $0) }.filter {
      seen.insert($0.resolved).inserted
    }
    let files = try paths.map(SourceFile.init)
    let page = try arguments.page()
    let entry = arguments.value("--entry") ?? "scenario"
    let request = try arguments.request()
    let compiler = try Compiler(courseAt: Course.find(orBuiltFrom: true).root)
    return try ExploredProgram.calling(entry, in: files, compiler: compiler) { program in
      let result = try ProgramExploration(of: program, entry: entry, request: request)
      let findings = result.report.findings
      if let page {
        let runs = try findings.map {
          ($0.fault.rawValue, try Stepper(program, schedule: $0.replay))
        }
        try page.write(RunPage(title: files[0].name, runs: runs, courseAt: compiler.root).html)
      }
      if arguments.has("--step") {
        var game = Game(try Stepper(program, schedule: findings.first?.replay))
        let screen = StepScreen(
          heading: files[0].name, goal: "Choose who runs next.",
          keyboard: Keyboard(quitsAtOnce: false))
        try screen.play(&game)
      }
      if arguments.has("--json") { try Console.json(result) } else { Console.verbatim(result.text) }
      return findings.isEmpty
    }
  }
}

extension Arguments {
  fileprivate func request() throws -> Request {
    var budget = try number("--schedules", in: 1...1_000_000_000).map(Budget.program) ?? .program
    budget.seed = try number("--seed", in: 0...1_000_000_000) ?? 0
    var request = Request(
      try value("--replay").map { .replay(try Schedule(typed: $0)) } ?? .search(budget))
    for id in values["--allow", default: []].flatMap({ $0.components(separatedBy: ",") }) {
      guard let fault = Fault(rawValue: id.trimmed.lowercased()) else {
        let advice = suggestion(for: id, among: Fault.allCases.map(\.rawValue))
        throw CourseError(
          Terminal.harmless("No finding has the id '\(id)'. \(advice ?? "An id follows the ✗.")"))
      }
      request.allowed.insert(fault)
    }
    return request
  }
}
