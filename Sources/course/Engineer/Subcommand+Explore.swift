import Basics
import CourseEngine
import Exploring
import Foundation
import Toolchain

extension Subcommand {
  static let explore = Subcommand(
    name: "explore", usage: "FILE…", count: 1...Int.max,
    summary: "Run your func scenario() under many schedules, and show one in which it fails.",
    options: [
      Option("--entry", "NAME", help: "The function to run, if it is not called scenario."),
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
    let compiler = try Compiler(courseAt: Course.find(orBuiltFrom: true).root)
    return try ExploredProgram.calling(entry, in: files, compiler: compiler) { program in
      let result = try ProgramExploration(of: program, replay: arguments.value("--replay"))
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
