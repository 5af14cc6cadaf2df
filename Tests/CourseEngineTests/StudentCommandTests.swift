import Basics
import CourseEngine
import TestSupport
import Toolchain
import XCTest

final class StudentCommandTests: LongTestCase {
  func testAStudentGoesFromStubToPass() throws {
    try withCourseCopy { course in
      assert(try course.run(""), has: "0 of 2", "swift run Lesson01")
      assert(
        try course.run("check 4", exits: 1), has: "Not started", "Exercises/Exercise04/README.md")
      try course.answer("04", replacing: "self.stored = sum", with: "self.stored = 5")
      assert(
        try course.run("check Exercise04", in: "Lessons/Lesson01", exits: 1),
        has: "✗ The result is what the adder replied", "should be -41, but was 5", "6 of 10 points")
      try course.answer("04")
      try course.answer("01", replacing: "main()", with: "main(")
      assert(try course.run("check 04"), has: "10 of 10 points")
      assert(try course.run("list"), has: "doesn't compile", "✓ 04")
      try course.answer("01")
      assert(try course.run(""), has: "2 of 2", "passed every exercise")
    }
  }

  func testOnlyAStudentWhoHasBegunNothingElseIsSentToLessonZero() throws {
    try withCourseCopy(["00", "01", "04"]) { course in
      assert(try course.run(""), has: "swift run Lesson00")
      try course.answer("01")
      assert(try course.run(""), has: "swift run Lesson04")
    }
  }

  func testJSONHasTheDocumentedShape() throws {
    try withCourseCopy { course in
      try course.answer("04")
      let output = try course.run("check --json", exits: 1).drop { $0 != "{" }
      let report = try XCTUnwrap(
        JSONSerialization.jsonObject(with: Data(output.utf8)) as? [String: Any])
      let exercises = try XCTUnwrap(report["exercises"] as? [[String: Any]])
      XCTAssertEqual(report["version"] as? Int, 1)
      XCTAssertEqual(exercises.map { $0["status"] as? String }, ["notStarted", "passed"])
      XCTAssertEqual(
        Set(exercises[1].keys),
        ["id", "status", "points", "maxPoints", "checks", "explored", "schedules"])
      XCTAssertEqual(exercises.map { $0["explored"] as? Bool }, [false, true])
      let check = try XCTUnwrap((exercises[1]["checks"] as? [[String: String]])?.first)
      XCTAssertEqual(Set(check.keys), ["name", "status", "message", "output"])
    }
  }

  func testHintsComeOneAtATimeForTheFailingCheck() throws {
    try withCourseCopy { course in
      try course.answer("04", replacing: "self.stored = sum", with: "self.stored = 5")
      let first = try course.run("hint", in: "Exercises/Exercise04")
      assert(first, has: "The result is what the adder replied", "Hint 1 of 3")
      XCTAssertFalse(first.contains("Hint 2"))
      assert(try course.run("hint 4"), has: "Hint 2 of 3")
      for _ in 0..<2 { assert(try course.run("hint 4"), has: "Hint 3 of 3", "That was the last") }
    }
  }

  func testEveryResetKeepsItsOwnBackupByteForByte() throws {
    try withCourseCopy { course in
      let file = course.root / "Exercises/Exercise04/AsyncSumOperation.swift"
      let versions = [Data("first\r\n".utf8), Data([0xFF, 0x00])]
      for (index, version) in versions.enumerated() {
        try file.write(version)
        assert(try course.run("reset 4"), has: "backups/Exercise04-\(index + 1)")
      }
      let backups = course.studentFolder.backups.children.flatMap(\.children)
      XCTAssertEqual(try backups.map { try Data(contentsOf: $0) }, versions)
      assert(try course.run("reset 4"), has: "already")
    }
  }

  func testTheSolutionIsShownAfterAPassOrAYes() throws {
    try withCourseCopy { course in
      assert(try course.run("solution 4"), has: "not shown")
      assert(try course.run("solution 4", input: "y\n"), has: "+ override func main()")
      try course.answer("04")
      XCTAssertFalse(try course.run("solution 4").contains("anyway"))
    }
  }

  func testDamagedProgressIsRebuiltAndNewerProgressIsLeftAlone() throws {
    try withCourseCopy { course in
      let file = course.studentFolder.progress
      try course.answer("04")
      try file.write("{\"version\": 1, \"exer")
      assert(try course.run("list"), has: "damaged", "✓ 04")
      XCTAssertFalse(try course.run("list").contains("damaged"))
      try file.write("{\"version\": 2}")
      assert(try course.run("list", exits: 2), has: "version 2")
      XCTAssertEqual(try SourceFile(file).text, "{\"version\": 2}")
    }
  }

  func testProgressOfVersion1Opens() throws {
    try withCourseCopy { course in
      try (course.studentFolder.progress).write(
        """
        {"version": 1, "exercises": {"04": {"judged": "0", "status": "passed", "points": 10}},
         "hints": {"01": {"It shows the temperature for its city": 2}}}
        """)
      assert(try course.run("hint"), has: "Hint 3 of 3")
      assert(try course.run("list"), has: "· 04")
    }
  }

  func testSlipsGetASuggestion() throws {
    try withCourseCopy { course in
      assert(try course.run("chekc", exits: 2), has: "Did you mean 'check'?")
      assert(try course.run("check 40", exits: 2), has: "Did you mean 04?")
      assert(try course.run("check --jsno", exits: 2), has: "Did you mean '--json'?")
      assert(try course.run("reset", exits: 2), has: "Usage: course reset NN")
      assert(try course.run("doctor"), has: "A sample answer builds")
    }
  }

  func testVerifyIgnoresTheStudentAndNoticesAWeakCheck() throws {
    try withCourseCopy { course in
      try course.answer("01", replacing: "main()", with: "main(")
      let folder = course.root / "Solutions/Exercise01"
      try FileManager.default.removeItem(at: folder / "Alternatives")
      try (folder / "Mistakes.md").write(
        """
        ## Harmless
        Caught by: The queue waits for the reply
        ```diff
         shown.wait()
        +_ = city
        ```
        ## Stale
        Caught by: The queue waits for the reply
        ```diff
        -no such line
        ```
        """)
      let output = try course.run("verify 1", exits: 1)
      assert(
        output, has: "\"Harmless\" gets past", "fits 0 places", "is failed by no mistake",
        "two correct answers")
      XCTAssertFalse(output.contains("The reference"))
    }
  }

  func testVerifyNoticesAVerdictThatVaries() throws {
    try withCourseCopy { course in
      let mark = (course.root / "seen").path
      try (course.root / "Solutions/Exercise01/Mistakes.md").write(
        """
        ## Always
        Caught by: The queue waits for the reply
        ```diff
        -shown.wait()
        ```
        ## Only the first time
        Caught by: It shows the temperature for its city
        ```diff
         shown.wait()
        +let isItsCheck = CommandLine.arguments.last?.hasSuffix("Temperature") == true
        +if isItsCheck && mkdir("\(mark)", 0o700) == 0 { show(0) }
        ```
        """)
      let output = try course.run("verify 1 --runs 2", exits: 1)
      assert(output, has: "2 mistakes, 2 runs of each", "Only the first time", "failed in 1")
      XCTAssertFalse(output.contains("Always"))
    }
  }

  /// The shell waits for each verdict before it does the next thing.
  func testWatchSeesASaveByRenameMovesOnAndQuits() throws {
    try withCourseCopy { course in
      let script = """
        await() { until grep -q "$1" out; do sleep 0.05; done; }
        : > out
        { await 'Not started'; printf h; await 'Hint 1'
          cp Solutions/Exercise01/*.swift new; mv new Exercises/Exercise01/ForecastOperation.swift
          await 'n next exercise'; grep -q Exercise04 out && exit 1; printf n
          await 'Watching Exercise04'; printf l; await '✓ 01'; printf q
        } | "$0" watch > out && cat out
        """
      let completion = try Command(
        ["sh", "-c", script, Course.program], in: course.root, limits: .compiler
      ).run()
      XCTAssertTrue(completion.succeeded, completion.output)
      assert(completion.output, has: "Passed!", "swift run Lesson04")
    }
  }

  func testWatchJudgesByTheChecksAsTheyAreNow() throws {
    try withCourseCopy(["04"]) { course in
      let script = """
        await() { until grep -q "$1" out; do sleep 0.05; done; }
        checks=Tests/Exercise04Checks/Exercise04Checks.swift
        : > out
        { await 'Not started'
          sed 's/equals: reply/equals: reply + 1/' $checks > new; mv new $checks
          cp Solutions/Exercise04/*.swift Exercises/Exercise04
          await 'of 10 points'; printf q
        } | "$0" watch > out && cat out
        """
      let command = Command(
        ["sh", "-c", script, Course.program], in: course.root, limits: .compiler)
      let output = try command.run().output
      assert(output, has: "✗ The result is what the adder replied")
    }
  }
}
