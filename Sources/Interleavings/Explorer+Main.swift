import Basics
import Foundation
import Schedules

/// Each `main` is the whole of an explored program: it answers one request, and exits.
extension Explorer {
  /// What this program has been asked to do.
  package static let request: Request = {
    let input = try? FileHandle.standardInput.readToEnd()
    guard let request = try? Request(json: input ?? Data()) else {
      fatalError("An explored program needs a request on its standard input.")
    }
    return request
  }()

  public static func main(_ scenarios: [Scenario]) -> Never {
    main(entries: [("", scenarios)])
  }

  /// A search is for the entry that the request names. Replay tokens count through all of them.
  public static func main(entries: [(name: String, scenarios: [Scenario])]) -> Never {
    main(replaying: entries.flatMap(\.scenarios)) { budget in
      guard let index = entries.firstIndex(where: { $0.name == request.entry }) else {
        return refusal(of: request.entry)
      }
      let first = entries[..<index].flatMap(\.scenarios).count
      return Explorer(budget, allowing: request.allowed).explore(
        entries[index].scenarios, numberedFrom: first)
    }
  }

  /// For a program that arranges its own search.
  /// - Parameter scenarios: All that it has, as its replay tokens number them.
  package static func main(
    replaying scenarios: @autoclosure () -> [Scenario], search: (Budget) -> Report
  ) -> Never {
    func answer(about schedule: Schedule, _ body: (Scenario) -> Report) -> Report {
      guard let scenario = scenarios().dropFirst(schedule.scenario).first else {
        return refusal(of: schedule.token)
      }
      send(.began(scenario: scenario.title))
      return body(scenario)
    }

    let action = request.action
    // What the code prints would come once for each schedule.
    dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO)
    Hooks.install()
    let report =
      switch action {
      case .search(let budget): search(budget)
      case .replay(let schedule):
        answer(about: schedule) { scenario in
          let once = Budget(preemptions: nil, inOrder: 1)
          return Search(
            of: scenario, number: schedule.scenario, budget: once, allowing: request.allowed
          ).replay(schedule)
        }
      case .record(let schedule, let choices, let restsBack):
        answer(about: schedule) { scenario in
          Recorder.report(on: scenario, under: schedule, choices: choices, restsBack: restsBack)
        }
      }
    send(.report(report))
    _exit(0)
  }

  /// Does nothing in a process that is not an explored program.
  static func send(_ reply: Reply) {
    guard Hooks.isInstalled, let json = try? JSONEncoder().encode(reply) else { return }
    try? FileHandle(fileDescriptor: 3).write(contentsOf: json + Data("\n".utf8))
  }

  static func refusal(of name: String) -> Report {
    var report = Report()
    report.obstacle = Obstacle(.unknownSchedule(name))
    return report
  }
}
