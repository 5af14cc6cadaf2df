import Basics

/// Each prints its rows of the table in this folder's README.
let benchmarks: KeyValuePairs<String, () throws -> Void> = [
  "first": measureFirstWait, "check": measureChecks, "watch": measureWatch,
  "exercises": measureExercises, "grade": measureGrading,
  "commands": measureCommands, "library": measureLibrary, "job": measureWholeJob,
  "explorer": measureExplorer, "bugs": measureBugs,
]

Footprint.runIfChild()
try await WholeJob.runIfChild()
Shutdown.handleInterruptions()
let chosen = CommandLine.arguments.dropFirst()
do {
  if let unknown = chosen.first(where: { name in !benchmarks.map(\.key).contains(name) }) {
    throw CourseError("There is no benchmark '\(unknown)'. There are: \(benchmarks.map(\.key)).")
  }
  Terminal.write("| What | Ours | Against | | Ratio |\n|---|---|---|---|---|\n")
  for (name, measure) in benchmarks where chosen.isEmpty || chosen.contains(name) {
    Terminal.write("\(name) took \(duration(try seconds(measure))).\n", to: .standardError)
  }
  Shutdown.exit(status: 0)
} catch {
  Terminal.write("Benchmarks: \(error)\n", to: .standardError)
  Shutdown.exit(status: 2)
}
