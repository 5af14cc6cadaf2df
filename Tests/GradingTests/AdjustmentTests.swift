import Basics
import XCTest

@testable import Grading

/// What a folder of results keeps from one run to the next, and what an instructor does to marks.
final class AdjustmentTests: GradingCase {
  private func grade(adjusting rows: String) throws -> Grader.Outcome {
    let path = try file("adjust.csv", "student,exercise,points,comment,due\n" + rows)
    return try grade { $0.options.adjustments = path }
  }

  func testMarksChangesAndCommentsApplyInAnyOrderAndSurvive() throws {
    try submit([
      "okaforada_1_10_\(sum)": "fails 1", "bo_2_11_\(sum)": "passes", "cy_3_12_\(sum)": "passes",
    ])
    let rows =
      "\"Okafor, Ada\",,'+1.5,Extra\n1,4,+1,\nAda Okafor,04,6,Seen in person\nBO,,−20,\ncy,,,Good work\ncy,5,0,"
    let expected = ["bo (2): 0", "cy (3): 10", "okaforada (1): 8.5"]
    XCTAssertEqual(try grade(adjusting: rows).totals, expected)
    expectText(
      try result("feedback/okaforada-1.txt"), has: "Set to 6. Seen in person",
      "Total: Plus 1.5. Extra")
    expectText(try result("grades.csv"), has: "Seen in person. Exercise 04: Plus 1. Total:")
    (folder / "adjust.csv").remove()
    let again = try grade(nil, nil)
    XCTAssertEqual(again.totals, expected)
    XCTAssertEqual(again.changes, [])
    let undone = try grade { $0.options.adjustments = "none" }
    XCTAssertEqual(undone.changes.first, "bo (2): 0 → 10. No longer: Total: Minus 20.")
  }

  func testASlipInTheAdjustmentsNamesItsRow() throws {
    try submit(["ada_1_10_\(sum)": "passes", "ada_2_11_\(sum)": "passes"])
    let slips = [
      "ada,,5": "row 2: \"ada\" could be ada (1) or ada (2)", "zed,,5": "no student \"zed\"",
      "1,,lots": "neither a mark", "1,4,5\n1,4,6": "row 3: An earlier row",
      "1,,,,01/02/2026": "not a clear date",
    ]
    for (rows, words) in slips { expectError(saying: words) { try grade(adjusting: rows) } }
    XCTAssertFalse((out / "grades.csv").exists)
  }

  func testAMarkChangedByHandSurvives() throws {
    try submit(["a/\(sum)": "fails 1", "b/\(sum)": "fails 1"])
    try grade()
    let edited = try result("grades.csv").replacingOccurrences(of: "a,a,8,10,8", with: "a,a,8,10,9")
      .replacingOccurrences(of: "b,b,8", with: "b,b,5")
    try (out / "grades.csv").write(edited)
    expectText(
      try grade().remarks.joined(), has: "a: You changed 04 to 9", "b: You changed the total to 5")
    XCTAssertEqual(try grade().totals, ["a: 9", "b: 5"])
  }

  func testLateRulesUseThePlatformsTimesOrElseItsWord() throws {
    try submit([
      "1-7 - Ada - Jul 30, 2026 1159 PM/\(sum)": "passes",
      "2-7 - Bo - Aug 1, 2026 101 AM/\(sum)": "passes",
      "3-7 - Cy - Aug 1, 2026 101 AM/\(sum)": "passes", "di_LATE_4_10_\(sum)": "passes",
      "ed_LATE_5_11_\(sum)": "passes",
    ])
    func totals(_ late: String) throws -> [Double?] {
      try grade {
        $0.options.rules.due = "2026-07-30"
        $0.options.rules.late = late
      }.gradebook.students.map(\.total)
    }
    XCTAssertEqual(try totals("20"), [10, 8, 8, 8, 8])
    XCTAssertEqual(try totals("10%/day"), [10, 8, 8, 9, 9])
    let extended = try grade(adjusting: "Cy,,,,2026-07-31\ned,04,,Ill,any")
    XCTAssertEqual(extended.gradebook.students.map(\.total), [10, 8, 9, 9, 10])
    expectError(saying: "takes a percentage") { try totals("200") }
  }

  func testALaterDownloadReplacesOnlyWhatItHasAndAnOlderOneNothing() throws {
    try submit([
      "ada_1_10_\(sum)": "fails 1", "bo_2_11_\(sum)": "passes", "cy_3_12_\(sum)": "fails 1",
    ])
    try grade()
    for (path, text) in [
      "ada_1_20_\(sum)": "passes", "bo_2_21_essay.pdf": "", "3/\(sum)": "passes 3",
      "di_4_22_\(sum)": "fails 1",
    ] {
      try (folder / "later" / path).write(text)
    }
    XCTAssertEqual(
      try grade(folder / "later", nil).changes,
      [
        "ada (1): 8 → 10. There is a new answer to 04.",
        "cy (3): 8 → 10. There is a new answer to 04.", "di (4): 8, new in this folder.",
      ])
    (submissions / "cy_3_12_\(sum)").remove()
    XCTAssertEqual(try grade().totals, ["ada (1): 10", "bo (2): 10", "cy (3): 10", "di (4): 8"])
  }

  func testAFolderTakesASecondWeekWithItsOwnRules() throws {
    try submit([
      "Ada_11_assignsubmission_file/\(sum)": "passes",
      "Bo_12_assignsubmission_file/\(sum)": "passes",
    ])
    let weights = try file("weights.csv", "exercise,points\n4,20")
    try grade { $0.options.rules.weights = weights }
    try (folder / "week2/Ada_21_assignsubmission_file/FetchOperation.swift").write("passes")
    XCTAssertEqual(try grade(folder / "week2", "05").totals, ["Ada (21): 30", "Bo (12): 20"])
  }

  func testADamagedLedgerIsNeverTakenForAnEmptyOne() throws {
    try submit(["a/\(sum)": "passes", "b/\(sum)": "fails 1"])
    try grade()
    try (out / ".grading/ledger.json").write("{")
    (submissions / "a").remove()
    try submit(["c/\(sum)": "passes"])
    expectError(saying: "ledger.json is damaged") { try grade() }
    (out / ".grading/ledger.json").remove()
    XCTAssertEqual(try grade().totals, ["a: 10", "b: 8", "c: 10"])
  }
}
