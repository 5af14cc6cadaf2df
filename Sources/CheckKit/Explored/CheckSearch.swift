import Schedules

/// Something that a check wants to have explored once it has passed, from a fresh start.
enum FollowUp {
  /// A short scenario in which threads race.
  case race(Scenario)
  /// The scenarios of a base class's contract that can reveal these faults.
  case contract(ExploredSubject, Set<Fault>)
  case stories(StorySearch)

  var scenarios: [Scenario] {
    switch self {
    case .race(let scenario): [scenario]
    case .contract(let subject, let faults): Contract.scenarios(for: subject, revealing: faults)
    case .stories(let search): [search.scenario]
    }
  }
}

/// The exploration of one check: its body, and then its follow-ups.
final class CheckSearch {
  private let check: () throws -> Void
  private let findsDataRaces: Bool
  /// Those of the first run. Every run that passes asks for the same.
  private var followUps: [FollowUp] = []
  private var runs: Int = 0

  init(findsDataRaces: Bool, check: @escaping () throws -> Void) {
    self.findsDataRaces = findsDataRaces
    self.check = check
  }

  private var body: Scenario {
    var scenario = CheckRun.scenario(
      "", findsDataRaces: findsDataRaces,
      exploreLater: { [self] in if runs == 1 { followUps.append($0) } },
      body: { [self] in
        runs += 1
        try check()
      })
    scenario.rules.stop = .atFirstFaultButRace
    return scenario
  }

  /// In the order in which replay tokens number them.
  func allScenarios() -> [Scenario] {
    Explorer.runOnce(body)
    return [body] + followUps.flatMap(\.scenarios)
  }

  /// The first finding is the one that counts. A race outside the scenarios that are about races
  /// comes last and is only advice, since another check may name its cause.
  func perform(within budget: Budget) -> Report {
    var report = Explorer(budget).explore([body])
    var race = report.findings.first { $0.fault.isRace }
    report.findings.removeAll { $0.fault.isRace }
    var number = 1
    for followUp in followUps where report.findings.isEmpty && report.obstacle == nil {
      let found = Self.explore(followUp, numberedFrom: number)
      report.count(found)
      report.findings = found.findings
      number += followUp.scenarios.count
    }
    race?.severity = .advice
    if let race { report.findings.append(race) }
    return report
  }

  private static func explore(_ followUp: FollowUp, numberedFrom number: Int) -> Report {
    if case .stories(let search) = followUp { return search.perform(numbered: number) }
    guard case .contract(_, let faults) = followUp else {
      return Explorer(.race).explore(followUp.scenarios, numberedFrom: number)
    }
    var report = Explorer(.object).explore(followUp.scenarios, numberedFrom: number)
    // A deadlock or the like counts too, since it hides whatever would have come after.
    let named = report.findings.first { faults.contains($0.fault) }
    var finding = named ?? report.findings.first { $0.fault.isSymptom }
    finding?.severity = .fault
    report.findings = finding.map { [$0] } ?? []
    return report
  }
}
