import Basics
import TestSupport
import XCTest

/// Where the run on real threads and the explorer differ.
final class RealThreadTests: LongTestCase {
  func testATickNeverStandsOnACrashThatOnlyRealThreadsShow() throws {
    try withCourseCopy(["04"]) { course in
      let crash = #"precondition(sum != -41 || CommandLine.arguments[0].hasSuffix("program"))"#
      try course.answer(
        "04", replacing: "self.finish()", with: "\(crash); if sum != .min { self.finish() }")
      assert(
        try course.run("check 4 --all", exits: 1), has: "✗ The queue waits for the reply",
        "✗ The result is what the adder replied", "Your code crashed")
    }
  }

  func testLinuxsFaultyConditionLockCostsAnAnswerNothing() throws {
    try withCourseCopy(["01"]) { course in
      let wait = """
        let lock = NSConditionLock(condition: 0)
        DispatchQueue.global().async { lock.lock(); lock.unlock(withCondition: 1) }
        lock.lock(whenCondition: 1)
        lock.unlock()
        """
      try course.answer(
        "01", replacing: "override func main() {", with: "override func main() {\n\(wait)")
      assert(try course.run("check 1"), has: "10 of 10 points")
    }
  }
}
