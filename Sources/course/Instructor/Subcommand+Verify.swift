import Basics
import CourseEngine

extension Subcommand {
  static let verify = Subcommand(
    name: "verify", usage: "[NN…]", count: 0...Int.max, takes: .exercises,
    summary: "Check the checks: stubs fail, correct answers pass, and known mistakes are caught.",
    options: [
      Option("--mutants", help: "Judge small changes of the correct answers instead. It is slow."),
      Option(
        "--runs", "N", help: "Judge each mistake N times instead, and compare the verdicts."),
    ]
  ) { arguments in
    let course = try Course.find()
    let exercises = try arguments.exercises(in: course)
    let runs = try arguments.number("--runs", in: 2...1000)
    guard runs == nil || !arguments.has("--mutants") else {
      throw CourseError("Give --mutants or --runs, not both.")
    }
    let judge = try Judge(course: course)
    let passes = try exercises.map { exercise in
      if let runs {
        let run = try RepeatedRun(of: exercise, runs: runs, by: judge)
        let summary = "\(run.mistakes) mistakes, \(runs) runs of each"
        return show(summary, of: exercise, problems: run.problems) { Console.say($0, indent: 4) }
      }
      guard !arguments.has("--mutants") else {
        let run = try MutationRun(of: exercise, by: judge)
        let summary = "\(run.tried) mutants, of which \(run.survivors) pass"
        return show(summary, of: exercise, problems: run.problems) { Console.verbatim("    \($0)") }
      }
      let result = try Verification(of: exercise, by: judge)
      let answers = "\(result.alternatives + 1) correct answers, \(result.mistakes) mistakes"
      let summary = "\(exercise.checks.count) checks, \(answers)"
      return show(summary, of: exercise, problems: result.problems) { Console.say($0, indent: 4) }
    }
    return !passes.contains(false)
  }

  /// Returns whether there is no problem.
  private static func show(
    _ summary: String, of exercise: Exercise, problems: [String], by say: (String) -> Void
  ) -> Bool {
    let passed = problems.isEmpty
    Console.say("\(passed ? "✓" : "✗") \(exercise.id)  \(summary)", passed ? .green : .red)
    problems.forEach(say)
    return passed
  }
}
