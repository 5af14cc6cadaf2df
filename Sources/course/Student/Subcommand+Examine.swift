import Basics
import CourseEngine

extension Subcommand {
  /// What a check calls under `swift test`. It saves no progress, since the folder may be any.
  static let examine = Subcommand(
    name: "examine", usage: "NN DIR", count: 2...2, takes: .exercises,
    summary: "Print the verdict of each check on the answer in DIR, for XCTest."
  ) { arguments in
    let course = try Course.find()
    let exercise = try course.exercise(named: arguments.plain[0])
    let answer = try SourceFile.all(in: location(arguments.plain[1]))
    let verdict = try Judge(course: course).verdict(on: answer, for: exercise)
    var checks = verdict.withoutExplanations.checks
    if verdict.status == .notJudged {
      for index in checks.indices where checks[index].status == .notRun {
        checks[index].message = "Not judged. \(verdict.message ?? "")"
      }
    } else if let gap = verdict.notExploredBecause {
      for index in checks.indices {
        checks[index].message += "\nRaces not checked, because \(gap)."
      }
    }
    try Console.json(checks)
    return verdict.status == .passed
  }
}
