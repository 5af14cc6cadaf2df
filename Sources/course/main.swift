import CourseEngine
import Foundation

let subcommands: [Subcommand] = [
  .list, .check, .watch, .hint, .reset, .solution, .doctor, .verify, .audit,
  .handout, .grade, .gradescope, .sample,
]

ProcessFamily.endAllOnInterruption()
do {
  let passed = try Subcommand.dispatch(Array(CommandLine.arguments.dropFirst()), among: subcommands)
  ProcessFamily.exitNow(status: passed ? 0 : 1)
} catch {
  Console.progress("course: \((error as? CourseError)?.description ?? error.localizedDescription)")
  ProcessFamily.exitNow(status: 2)
}
