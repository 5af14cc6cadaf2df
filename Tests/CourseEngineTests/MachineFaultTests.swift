import Basics
import CourseEngine
import TestSupport
import Toolchain
import XCTest

/// What the machine does to a run must never become a stored verdict, nor lose a student's work.
final class MachineFaultTests: LongTestCase {
  private let course = Result { try Course(root: checkout) }

  /// The reference answer to 04, as no cache has seen it.
  private func newAnswer(_ exercise: Exercise, doing code: String = "") throws -> [SourceFile] {
    var answer = try exercise.reference()
    answer[0].text = answer[0].text.replacingOccurrences(
      of: "{ sum in", with: "{ sum in if sum == -41 { \(code) }")
    answer[0].text += "// \(UUID())\n"
    return answer
  }

  /// A judge for which the first `times` commands that `isHit` picks run `script` instead.
  private func judge(
    running script: String, times: Int, when isHit: @escaping @Sendable (Command) -> Bool
  ) throws -> Judge {
    let left = Locked(0..<times)
    return try Judge(course: course.get(), method: .direct) { command in
      var command = command
      if isHit(command), left.update({ $0.popFirst() }) != nil {
        command.arguments = ["sh", "-c", script]
        if script.hasPrefix("sleep") { command.limits.seconds = 0 }
      }
      return try command.run()
    }
  }

  private let accidents: [(script: String, isHit: @Sendable (Command) -> Bool)] = [
    ("kill -9 $$", { $0.arguments.contains("answer.o") }),
    ("sleep 999", { $0.arguments.contains("answer.o") }),
    ("echo 'ld: error: No space left on device'; exit 1", { $0.arguments.contains("-lCheckKit") }),
    ("kill -9 $$", { $0.runsCheck(in: "checks") }),
    ("sleep 999", { $0.runsCheck(in: "checks") }),
    ("kill -9 $$", { $0.runsCheck(in: "program") }),
    ("kill -9 $$", { $0.arguments.contains("examined.o") }),
  ]

  func testAnAccidentIsTriedAgain() throws {
    let exercise = try course.get().exercise(named: "04")
    for (script, isHit) in accidents {
      let verdict = try judge(running: script, times: 1, when: isHit)
        .verdict(on: newAnswer(exercise), for: exercise)
      XCTAssertEqual(verdict.status, .passed, script)
    }
  }

  func testAccidentsThatGoOnAreAnErrorAndLeaveNoVerdict() throws {
    let exercise = try course.get().exercise(named: "04")
    let answer = try newAnswer(exercise)
    for (script, isHit) in accidents {
      let judge = try judge(running: script, times: .max, when: isHit)
      XCTAssertThrowsError(try judge.verdict(on: answer, for: exercise), script)
    }
    XCTAssertEqual(
      try Judge(course: course.get()).verdict(on: answer, for: exercise).status, .passed)
  }

  func testAFailureThatTheMachineMayHaveCausedIsShownButNotStored() throws {
    let exercise = try course.get().exercise(named: "04")
    let answer = try newAnswer(exercise)
    let unlucky = try judge(running: accidents[3].script, times: 2, when: accidents[3].isHit)
    XCTAssertEqual(try unlucky.verdict(on: answer, for: exercise).points, 8)
    XCTAssertEqual(try unlucky.verdict(on: answer, for: exercise).points, 10)
  }

  func testAnAnswerThatKillsItselfStillGetsAVerdict() throws {
    let exercise = try course.get().exercise(named: "04")
    let answer = try newAnswer(exercise, doing: "kill(getpid(), SIGKILL)")
    XCTAssertEqual(try Judge(course: course.get()).verdict(on: answer, for: exercise).points, 8)
  }

  func testRunningAgainReplacesWhatWasStored() throws {
    let exercise = try course.get().exercise(named: "04")
    let answer = try newAnswer(exercise)
    let judge = try judge(running: "exit 3", times: 1, when: accidents[3].isHit)
    let points = try [false, false, true, false].map { afresh in
      try judge.verdict(on: answer, for: exercise, afresh: afresh).points
    }
    XCTAssertEqual(points, [8, 8, 10, 10])
  }

  func testAFullDiskIsAnErrorAndLeavesNoVerdict() throws {
    let work = (checkout / ".build/course/work").resolved
    try work.makeFolder()
    let smallDisk = ["bwrap", "--dev-bind", "/", "/", "--size", "16384", "--tmpfs", work.path]
    let trial = try? Command(smallDisk + ["true"], in: checkout).run()
    try XCTSkipUnless(trial?.succeeded == true, "It takes bubblewrap 0.7 to make a small disk.")
    try withCourseCopy { course in
      try course.answer(
        "04", replacing: "import Foundation", with: "import Foundation // \(UUID())")
      let full = try Command(smallDisk + [Course.program, "check", "4"], in: course.root).run()
      XCTAssertEqual(full.ending, .exited(2), full.output)
      assert(full.output, has: "The disk is full")
      assert(try course.run("list"), has: "✓ 04")
    }
  }

  func testTooFewThreadsAreAnErrorAndLeaveNoVerdict() throws {
    let exercise = try course.get().exercise(named: "04")
    let answer = try newAnswer(exercise)
    let script = #"echo '{"outOfThreads":{}}' >&3; exit 1"#
    let judge = try judge(running: script, times: 1, when: accidents[5].isHit)
    XCTAssertThrowsError(try judge.verdict(on: answer, for: exercise)) {
      assert($0.reason, has: "too few threads")
    }
    XCTAssertEqual(try judge.verdict(on: answer, for: exercise).status, .passed)
  }

  func testResetsAtTheSameTimeLoseNoAnswer() throws {
    try withCourseCopy { course in
      let exercise = try course.exercise(named: "04")
      let name = exercise.stubs[0].name
      for round in 1...50 {
        try (course.root / exercise.paths.answer / name).write("// Round \(round)")
        let backups = try Array(1...4).parallelMap(width: 4) { _ in try course.reset(exercise) }
        let kept = try backups.compactMap { $0 }.map { try SourceFile($0 / name).text }
        XCTAssertEqual(kept, ["// Round \(round)"])
      }
    }
  }

  func testAnInterruptionLeavesNoProcessAndNoScratchFolder() throws {
    try withCourseCopy(["04", "07"]) { course in
      // With C's calls, because the audit keeps Foundation's writes from the disk.
      let stall = """
        let file = fopen("\(course.root.path)/pid", "w")!
        fputs("\\(getpid()) \\(FileManager.default.currentDirectoryPath)", file)
        fclose(file)
        kill(getpid(), SIGSTOP)
        """
      try course.answer("04", replacing: "self.finish()", with: stall)
      try course.answer(
        "07", replacing: "move(to: .executing)", with: "move(to: .executing)\n\(stall)")
      // The child's fate is read inside the script, before this test's own clean-up could end it.
      let script = """
        rm -f pid; "$0" "$@" & until [ -s pid ]; do kill -0 $! || exit 1; sleep 0.05; done
        kill -INT $!; wait $!; echo "status $?"; read -r child folder < pid
        while ps -o stat= -p "$child" | grep -qv Z; do sleep 0.05; done
        [ ! -e "$folder" ] && [ ! -e out/.grading/scratch ]
        """
      for arguments in [
        "check 4", "audit Exercises/Exercise07/CancellableOperation.swift",
        "grade Exercises --exercises 04 --no-sandbox --out out",
      ] {
        let words = ["sh", "-c", script, Course.program] + arguments.components(separatedBy: " ")
        let completion = try Command(words, in: course.root, limits: .compiler).run()
        XCTAssertTrue(completion.succeeded, "\(arguments): \(completion.output)")
        assert(completion.output, has: "status 130")
      }
    }
  }
}

extension Command {
  /// The checks' program on real threads is called "checks", and the explorer's "program".
  fileprivate func runsCheck(in program: String) -> Bool {
    arguments[0].hasSuffix("/\(program)")
      && (arguments.last?.hasSuffix(".testResult") == true || input.contains(#".testResult""#))
  }
}
