import Basics
import CourseEngine
import Exploring
import Schedules
import TestSupport
import Toolchain
import XCTest

/// What students see of their own run: `step`, `play`, and their output.
final class SteppingTests: LongTestCase {
  /// Swift 6.0 stops once more in "late-hop", at the line that starts the task.
  private let winningKeys = [
    "report-too-soon": "133", "sleep-and-hope": "1211", "two-flags": "2211",
    "lost-update": "22333211", "two-locks": "122", "executing-too-late": "122111",
    "finish-too-early": "11122", "cancel-before-store": "11222111", "last-one-done": "2233332211",
    "finish-twice": "2233332211", "completion-too-late": "1112344", "resumed-twice": "1223333122",
    "reply-and-timeout": "1222111", "one-download": "2211", "stale-row": "11111123324511",
    "actor-re-entered": "1122222111", "late-reply": "112222111", "late-hop": "1223444",
  ]

  func testEveryLevelCanBeWonAndItsFixedVersionCannotBeBroken() throws {
    try withCourseCopy(Course(root: checkout).ids) { course in
      let levels = try course.levels()
      XCTAssertEqual(Set(levels.map(\.name)), Set(winningKeys.keys))
      let outputs = try levels.parallelMap(width: 2) { [winningKeys] level in
        try course.run("play \(level.name)", input: winningKeys[level.name] ?? "")
      }
      for (level, output) in zip(levels, outputs) {
        assert(output, has: "You win! \(level.moral)", "No order breaks it.")
        let page = try SourceFile(course.root / "Lessons/Lesson\(level.lesson)/README.md")
        assert(page.text, has: "course play \(level.name)")
      }
      assert(try course.run("list"), has: "\(levels.count) of \(levels.count)")
    }
  }

  func testOnlyThePlayersOwnMovesWin() throws {
    try withCourseCopy(["03"]) { course in
      let shown = try course.run("play lost-update", input: "p")
      assert(shown, has: "An update was lost")
      let harmless = try course.run("play 1", input: "9222333111")
      assert(harmless, has: "Thread 9 can't run now", "nothing went wrong")
      XCTAssertFalse((shown + harmless).contains("You win"))
      assert(try course.run("play"), has: "· 1 lost-update")
      assert(try course.run("play 1", input: "pr222u333211"), has: "You win")
      assert(try course.run("play"), has: "✓ 1 lost-update", "play two-locks")
      assert(try course.run("play lost-updat", exits: 2), has: "Did you mean 'lost-update'?")
    }
  }

  func testAStudentSeesTheirOutputAndStepsIntoTheirFailure() throws {
    try withCourseCopy { course in
      try course.answer("04")
      assert(try course.run("step 4"), has: "nothing to step through")
      assert(try course.run("check 4 --html runs.html"), has: "runs.html has no steps")
      try course.answer(
        "04", replacing: "self.lock.withLock { self.stored = sum }",
        with:
          #"print("got \u{1B}[2J\(sum)"); self.finish(); self.lock.withLock { self.stored = sum }"#)
      let verdict = try course.run("check 4", exits: 1)
      assert(verdict, has: "> got", "[2J46")
      XCTAssertFalse(verdict.contains("\u{1B}"))
      XCTAssertFalse(verdict.matches(#"2J46 > got \S+2J46"#), "It is from one run, and shown once.")
      assert(try course.run("check 4 --json", exits: 1), has: #""output" : "got"#)
      assert(
        try course.run("step 4", input: "nnnp"), has: "The result is stored before it finishes",
        "self.stored = sum", "▶", "it was still nil")
    }
  }

  func testTheCrashOfAnUntouchedStubCanBeWatched() throws {
    try withCourseCopy(["14"]) { course in
      let shown = try course.run("step 14", input: "p")
      if compilerChecksClosures {
        assert(shown, has: "belongs to the main actor", "SearchModel.swift:")
        assert(shown, has: "SearchModel: results = [], documentCount = 0")
      } else {
        assert(shown, has: "ran line 28", "changed away from the main", #"results = ["cat 1"]"#)
      }
      assert(try course.run("list"), has: "not started")
    }
  }

  func testStepsBeginAtTheStudentsCodeHoweverLateTheCheckNoticesTheFault() throws {
    try withCourseCopy(["06"]) { course in
      try course.answer("06", replacing: "work? { self.finish() }", with: "work? {}; finish()")
      assert(
        try course.run("step 6", input: "p"), has: "ran ClosureOperation.swift:29",
        "The closure returned without calling done")
    }
  }

  func testALongCheckSaysThatItBeginsLateAndCanBeFollowedFurtherBack() throws {
    try withCourseCopy(["15"]) { course in
      try course.answer("15", replacing: "$0.priority < priority", with: "$0.priority > priority")
      let late = try course.run("step 15", input: "p")
      assert(late, has: "fails in the usual order", "steps are left out", "u earlier steps")
      XCTAssertFalse(late.contains("ran line 42"))
      let back = String(repeating: "u", count: 30)
      let early = try course.run("step 15", input: back + String(repeating: "n", count: 20))
      assert(early, has: "ran line 42")
      assert(try course.run("step 15", input: back + "p"), has: "✗", "but was")
    }
  }

  func testTheLineThatRanLastStaysInViewAtTheEnd() throws {
    try withCourseCopy(["09"]) { course in
      try course.answer("09", replacing: "runners == 0", with: "runners == 1")
      let shown = try course.run("step 9", input: "p")
      assert(shown, has: "✗")
      XCTAssertFalse(shown.contains("No thread is in your code"), shown)
    }
  }

  func testALongRunAndOneWithManyThreadsCanBeStepped() throws {
    try withCourseCopy { course in
      for (blocks, turns) in [(600, 1), (4, 500)] {
        try (course.root / "Long.swift").write(
          """
          import Foundation
          final class Counter: @unchecked Sendable { let lock = NSLock(); var count = 0 }
          func scenario() {
            let (counter, group) = (Counter(), DispatchGroup())
            for _ in 0..<\(blocks) {
              DispatchQueue.global().async(group: group) {
                for _ in 0..<\(turns) { counter.lock.withLock { counter.count += 1 } }
              }
            }
            group.wait()
            precondition(counter.count == 0)
          }
          """)
        assert(
          try course.run("explore Long.swift --step", input: "p", exits: 1),
          has: "ran line 6", "too long to follow any further")
      }
    }
  }

  func testARaceEarlyInALongRunIsReached() throws {
    try withCourseCopy { course in
      try (course.root / "Early.swift").write(
        """
        import Foundation
        final class Counter: @unchecked Sendable { var count = 0 }
        func scenario() {
          let counter = Counter()
          DispatchQueue.concurrentPerform(iterations: 2) { _ in counter.count += 1 }
          for _ in 0..<2_000 { counter.count += 1 }
        }
        """)
      let shown = try course.run("explore Early.swift --step", input: "p", exits: 1)
      assert(shown, has: "✗")
      XCTAssertFalse(shown.contains("too long to follow"), shown)
    }
  }

  func testValuesOfEveryShapeAreShownWithoutRunningTheUsersCode() throws {
    try withCourseCopy { course in
      try (course.root / "Shop.swift").write(
        """
        import Synchronization
        struct Item: CustomStringConvertible {
          var count: Int
          var description: String { fatalError() }
          mutating func add(in shop: Shop) { count += shop.step }
        }
        final class Shop {
          enum Door { case open, shut(until: Int) }
          var door = Door.open
          var step = 1
          var items = ["tea": Item(count: 1)]
          let log = Mutex<[Int]>([])
          lazy var name = "Ada's"
          func twice() -> Int { step * 2 }
          func close() {
            items["tea"]?.add(in: self)
            log.withLock { $0 = Array(0..<9) }
            door = .shut(until: twice())
            precondition(name.isEmpty)
          }
        }
        func scenario() { Shop().close() }
        """)
      assert(
        try course.run("explore Shop.swift --step", input: "nnnnnnnn", exits: 1),
        has: #"items = ["tea": (count: 1)] → ["tea": (count: 2)]"#, "log = [] → [9 items]",
        "door = .open → .shut((until: 2))", #"name = nil → "Ada's""#)
    }
  }

  func testSteppingNeitherCompilesNorExploresAgain() throws {
    let course = try Course(root: checkout)
    let exercise = try course.exercise(named: "04")
    var answer = try exercise.reference()
    answer[0].text = answer[0].text.replacing(
      pattern: "stored = sum", with: "stored = 5 /* \(UUID()) */")
    let judge = try Judge(course: course)
    let verdict = try judge.verdict(on: answer, for: exercise)
    let compiled = Locked<[[String]]>([])
    let watched = try Judge(course: course, method: .direct) { command in
      compiled.update { $0.append(command.arguments) }
      return try command.run()
    }
    func firstEnding() throws -> String? {
      try watched.withFailingRuns(of: verdict, on: answer, for: exercise) { runs in
        guard case .failed(let finding) = try runs.first?.open().wholeSchedule.last?.moment.ending
        else { return nil }
        return finding.message
      }
    }
    assert(try firstEnding() ?? "", has: "should be -41, but was 5")
    XCTAssertEqual(compiled.value, [])

    // Without the kept program it compiles, but still has the schedule.
    (judge.compiler.cache.root / "programs/04").remove()
    assert(try firstEnding() ?? "", has: "should be -41, but was 5")
    XCTAssertTrue(compiled.value.contains { $0.contains("examined.o") })
    XCTAssertFalse(compiled.value.contains { $0[0].hasSuffix("/program") })
  }

  func testEndlessOutputIsCut() throws {
    try withCourseCopy { course in
      try course.answer(
        "04", replacing: "self.finish()",
        with: #"for n in 1...500 { print("line", n) }; self.finish()"#)
      let verdict = try course.run("check 4")
      assert(verdict, has: "> line 1", "10 of 10 points")
      XCTAssertFalse(verdict.contains("line 250"))
    }
  }
}
