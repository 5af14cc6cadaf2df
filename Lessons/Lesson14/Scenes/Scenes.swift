import Foundation
import LessonKit

extension Scene {
  static let inheritedCallback = Scene("A callback from an old library") { stage in
    let runs: [ChildProcess] = try SamplePrograms.open { programs in
      _ = try programs.compile(
        "-swift-version", "5", "-parse-as-library", "-emit-module", "-c", "OldLibrary.swift")
      let build = try programs.compile(
        "-swift-version", "6", "-I", ".", "Screen.swift", "OldLibrary.o", "-o", "program")
      guard build.ending == .survived else { return [] }
      return try [programs.run("program"), programs.run("program", "safely")]
    }
    guard runs.count == 2 else { return stage.say(withoutCompiler) }
    stage.print("as written: \(runs[0].summary)")
    stage.print("with @Sendable and a Task: \(runs[1].summary)")
    let hasRaced: Bool = runs[0].lines.last == "Changed on another thread."
    stage.observe(hasRaced ? "races" : "traps")
    let seen: String =
      hasRaced
      ? "Swift did not stop the program, so it was a data race. Newer versions make it crash."
      : "Swift checked the thread when the closure began, and stopped the program."
    try stage.conclude(
      "The closure belonged to the main actor, because it was written there. \(seen)",
      given: hasRaced || runs[0].hasCrashed, runs[1].lines == ["Changed on the main thread."])
  }

  static let delegates = Scene("Three ways to silence the compiler") { stage in
    let runs = try ["@preconcurrency", "assumeIsolated", "Task"].map { name in
      let run = try ChildProcess(experiment: name)
      let ending: String = run.hasWarned ? "Swift warned of a data race." : "It ran to its end."
      stage.print("\(name): \(run.hasCrashed ? run.summary : ending)")
      return run
    }
    try stage.conclude(
      """
      @preconcurrency and assumeIsolated only claim that the code is on the main thread, and Swift \
      checks that claim when it runs. Only the task really went there.
      """,
      given: runs[0].hasCrashed || runs[0].hasWarned, runs[1].hasCrashed,
      runs[2].ending == .survived)
  }

  static let frozenTask = Scene(
    "Slow work in a Task",
    setUp: "After that, it makes the calculation on a global queue, and the user taps again."
  ) { stage in
    for name in ["Task", "global"] {
      let work = stage.lane("work in \(name)")
      let tap = stage.lane("tap (\(name))")
      Task { @MainActor in
        let report = Report {
          work.block(for: 0.25)
          return 42
        }
        if name == "Task" { report.refreshInTask() } else { report.refresh() }
      }
      stage.after(0.05) {
        tap.record(.parked)
        Task { @MainActor in
          tap.record(.resumed)
          tap.record(.result)
        }
      }
      stage.play()
    }

    let timeline = stage.showTimeline()
    let delay = timeline.time(.result, "tap (Task)") - timeline.time(.parked, "tap (Task)")
    try stage.conclude(
      """
      The task ran on the main actor, like the method that made it, so the first tap waited \
      \(ms(delay)). The second tap was handled during the calculation.
      """,
      given: timeline.time(.result, "tap (Task)") >= timeline.time(.result, "work in Task"),
      timeline.time(.result, "tap (global)") < timeline.time(.result, "work in global"))
  }

  static let mainActorByDefault = Scene(
    "An operation in a new Xcode project",
    setUp: "After that, we mark the class nonisolated, and compile it again.",
    needs: .swift62
  ) { stage in
    let results: [String] = try SamplePrograms.open { programs in
      try ["FIXED", "FAULTY"].map { version in
        let build = try programs.compile(
          "-swift-version", "6", "-default-isolation", "MainActor", "-D", version, "Resize.swift",
          "-o", version)
        guard build.ending == .survived else { return "Refused: \(build.firstError ?? "")" }
        return try programs.run(version).summary
      }
    }
    guard results[0] == "Resized." else { return stage.say(withoutCompiler) }
    stage.print("as written: \(results[1])")
    stage.print("nonisolated: \(results[0])")
    stage.observe(
      results[1].hasPrefix("Refused") ? "refused" : results[1] == "Resized." ? "runs" : "traps")
    stage.say(
      """
      With that setting, a class belongs to the main actor unless it says otherwise. A queue calls \
      main() on its own threads, so an operation must say otherwise.
      """)
  }

  static let asyncPlaces = Scene(
    "Three async functions",
    setUp: "After that, we turn Approachable Concurrency off, and compile them again.",
    needs: .swift62
  ) { stage in
    let runs: [ChildProcess] = try SamplePrograms.open { programs in
      try ["-enable-upcoming-feature", "-disable-upcoming-feature"].compactMap { option in
        let build = try programs.compile(
          "-swift-version", "6", "-default-isolation", "MainActor", option,
          "NonisolatedNonsendingByDefault", "Places.swift", "-o", "program")
        guard build.ending == .survived else { return nil }
        return try programs.run("program")
      }
    }
    guard runs.count == 2 else { return stage.say(withoutCompiler) }
    for (setting, run) in zip(["on", "off"], runs) {
      for (function, place) in zip(["plain()", "nonsending()", "concurrent()"], run.lines) {
        stage.print("setting \(setting): \(function) ran on \(place).")
      }
    }
    let main: String = "the main thread"
    let other: String = "another thread"
    if runs[0].lines == [main, main, other] { stage.observe("one") }
    if runs[0].lines == [other, main, other] { stage.observe("two") }
    if runs[0].lines == [other, other, other] { stage.observe("three") }
    try stage.conclude(
      """
      The nonisolated(nonsending) function stayed on its caller's actor both times, and the \
      @concurrent one left it both times. The plain nonisolated function stayed with the setting \
      on, and left with the setting off.
      """,
      given: runs[0].lines == [main, main, other], runs[1].lines == [other, main, other])
  }

  static let sending = Scene("Giving an object away") { stage in
    let builds = try SamplePrograms.open { programs in
      try ["GIVES_IT_AWAY", "USES_IT_AGAIN"].map { version in
        try programs.compile("-swift-version", "6", "-D", version, "-c", "Draft.swift")
      }
    }
    guard builds[0].ending == .survived else { return stage.say(withoutCompiler) }
    stage.print("passes it: The compiler accepts it.")
    stage.print("uses it again: \(builds[1].firstError ?? "The compiler accepts it.")")
    try stage.conclude(
      """
      An object that is not Sendable may move to an actor, if the sender never touches it again. \
      The compiler checks that.
      """,
      given: builds[1].firstError?.contains("sending") == true)
  }
}

private let withoutCompiler: String = "This scene is left out, because swiftc could not be run."

extension Scene.Requirement {
  fileprivate static let swift62 = Self("Swift 6.2 or later") {
    try ChildProcess(["swiftc", "-default-isolation", "MainActor", "-version"]).ending == .survived
  }
}

extension ChildProcess {
  /// Before macOS 15, a failed check of the actor prints a warning and lets the program go on.
  fileprivate var hasWarned: Bool { lines.contains { $0.contains("data race detected") } }

  fileprivate var summary: String {
    if case .crashed(let signal) = ending { return "It crashed, with signal \(signal)." }
    return lines.last ?? "It printed nothing."
  }
}
