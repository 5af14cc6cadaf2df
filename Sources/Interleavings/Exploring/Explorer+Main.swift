import Foundation

extension Explorer {
  /// The whole of an explorer program that examines a base class. Its arguments are the ids of
  /// the faults to look for.
  public static func main(examining subject: Subject) -> Never {
    let faults = Set(CommandLine.arguments.dropFirst().compactMap(Fault.init))
    main(Battery.scenarios(for: subject, revealing: faults))
  }

  /// The whole of an explorer program: it prints a ``Report`` as JSON, and exits.
  public static func main(_ scenarios: [Scenario]) -> Never {
    // What the code prints would come once for each schedule, in the middle of the report.
    let output = FileHandle(fileDescriptor: dup(STDOUT_FILENO))
    dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO)
    let report = Explorer().explore(scenarios) { scenario in
      try? output.write(contentsOf: Data("\(scenario.title)\n".utf8))
    }
    try? output.write(contentsOf: JSONEncoder().encode(report))
    _exit(0)
  }
}
