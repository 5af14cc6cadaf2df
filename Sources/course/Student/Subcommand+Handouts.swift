import Basics
import CourseEngine

extension Subcommand {
  static let submit = Subcommand(
    name: "submit", usage: "NN… --out FILE.zip", count: 1...Int.max, takes: .exercises,
    summary: "Pack your answers into one zip, and show what the checks give them.",
    options: [Option("--out", "FILE.zip", help: "The file to hand in.")]
  ) { arguments in
    guard let out = arguments.value("--out"), out.lowercased().hasSuffix(".zip") else {
      throw CourseError("Name a zip file, as in: course submit 01 02 --out week1.zip")
    }
    let workspace = try Workspace()
    let ids = try workspace.course.ids(in: arguments.plain.joined(separator: ","))
    let exercises = try ids.map(workspace.course.exercise)
    // Packed first, so that a fault of the checks can't keep anybody from handing in.
    let answers = try workspace.course.pack(exercises, into: location(out))
    Console.verbatim("Hand in \(out).")
    var total = 0
    for (exercise, answer) in zip(exercises, answers) {
      let verdict = try workspace.check(exercise, answer: answer)
      guard verdict.status != .notJudged else {
        Console.say("? \(exercise.id)  not judged, so its mark will be held back", .yellow)
        Console.say(verdict.message ?? "", indent: 6)
        continue
      }
      let remarks: [Verdict.Status: String] = [
        .notStarted: ", not started", .compileError: ", doesn't compile",
      ]
      let remark =
        remarks[verdict.status] ?? (verdict.notExploredBecause == nil ? "" : ", races not checked")
      let isPassed = verdict.status == .passed
      Console.say(
        "\(isPassed ? "✓" : "✗") \(exercise.id)  \(verdict.points) of \(verdict.maxPoints) points\(remark)",
        isPassed ? .green : .red)
      total += verdict.points
    }
    let maximum = exercises.map(\.maxPoints).reduce(0, +)
    Console.say("The checks that you have give it \(total) of \(maximum) points.", .bold)
    Console.say("Your instructor may have more checks, and other points.")
    return true
  }

  static let update = Subcommand(
    name: "update", usage: "DIR", count: 1...1,
    summary: "Take in the newer handout in DIR, and keep your work."
  ) { arguments in
    for line in try HandoutUpdate.apply(from: location(arguments.plain[0]), to: Course.find()) {
      Console.say(line)
    }
    return true
  }
}
