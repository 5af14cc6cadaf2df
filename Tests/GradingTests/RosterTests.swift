import Basics
import Toolchain
import XCTest

@testable import Grading

final class RosterTests: GradingCase {
  @discardableResult
  private func grade(roster: String, title: String? = nil) throws -> Grader.Outcome {
    let path = try file("roster.csv", roster)
    return try grade {
      $0.options.roster = path
      $0.options.title = title
    }
  }

  private func returnedFiles() throws -> [String] {
    try skipWithoutZip()
    return try Archive(file: out / "feedback.zip").members { _ in false }.map(\.path)
  }

  func testCanvasGetsScaledMarksInItsOwnColumnAndKeepsMarksSetThere() throws {
    try submit([
      "okaforada_1_10_\(sum)": "fails 1", "bo_2_11_\(sum)": "passes", "zed_9_12_\(sum)": "passes",
    ])
    func export(ada: String) -> String {
      """
      Student,ID,SIS User ID,Section,Quiz (70),Week 2 (71),Current Score
      ,,,,,Manual Posting,
          Points Possible,,,,5.00,50.00,(read only)
      "Okafor, Ada",1,2,A,4,\(ada),80
      "Berg, Bo",2,1,A,4,12.00,80
      "Marin, Chela",3,7,B,4,,80
      "Student, Test",8,,B,,,
      """
    }
    expectError(saying: "Week 2 (71)") { try grade(roster: export(ada: "")) }
    let outcome = try grade(roster: export(ada: ""), title: "week 2")
    XCTAssertEqual(
      outcome.totals,
      ["Berg, Bo (2): 10", "Marin, Chela (3): 0", "Okafor, Ada (1): 8", "zed (9): 10"])
    XCTAssertEqual(
      try result("canvas.csv"),
      "Student,ID,Section,Week 2 (71)\nPoints Possible,,,50\n\"Okafor, Ada\",1,A,40\n")
    expectText(
      outcome.remarks.joined(), has: "zed (9) has no row", "Bo (2) already has 12.00",
      "They are: Marin, Chela (3).")

    try submit(["okaforada_1_20_\(sum)": "passes"])
    for _ in 1...2 {
      try grade(roster: export(ada: "40.00"))
      expectText(try result("canvas.csv"), has: ",1,A,50")
    }
    XCTAssertEqual(
      try returnedFiles(), ["bo_2_11_\(sum)", "okaforada_1_20_\(sum)", "zed_9_12_\(sum)"])
  }

  func testOnlyAMarkByHandExportsAnAbsentStudentWhateverACommentSays() throws {
    try submit(["okaforada_1_10_\(sum)": "passes"])
    let roster = try file(
      "roster.csv",
      """
      Student,ID,Section,Week 2 (71)
      Points Possible,,,10
      "Okafor, Ada",1,A,
      "Berg, Bo",2,A,
      "Marin, Chela",3,A,
      """)
    let rows = "student,exercise,points,comment\n2,,,Set to be excused\n3,,0,No reply"
    let adjustments = try file("adjust.csv", rows)
    try grade {
      $0.options.roster = roster
      $0.options.adjustments = adjustments
    }
    expectText(try result("canvas.csv"), has: "Chela\",3,A,0", lacks: "Berg")
    expectText(try result("grades.json"), has: "Handed in nothing.", lacks: "facts")
  }

  func testAMoodleGroupsMarkGoesToItsMembersAndNotToWhoeverHasItsNumber() throws {
    try submit(["Team 1_13_assignsubmission_file/\(sum)": "passes"])
    let outcome = try grade(
      roster: """
        Identifier,Full name,Status,Group,Grade,Maximum Grade,Grade can be changed
        Participant 11,Ada,Submitted for grading - 2 days 3 hours late,Team 1,,100.00,Yes
        Participant 12,Bo,Submitted for grading - 2 days 3 hours late,Team 1,,100.00,Yes
        Participant 13,Cy,No submission,Team 2,,100.00,Yes
        """)
    XCTAssertEqual(outcome.totals, ["Ada (11): 10", "Bo (12): 10", "Cy (13): 0"])
    XCTAssertEqual(
      try Table(out / "moodle.csv").values.map { $0[4] }, ["Grade", "100.00", "100.00", ""])
    XCTAssertEqual(outcome.gradebook.sameAnswers.count, 0)
    XCTAssertEqual(try grade { $0.options.rules.late = "10/day" }.totals.first, "Ada (11): 7")
    XCTAssertEqual(
      try returnedFiles(), ["Ada_11", "Bo_12"].map { "\($0)_assignsubmission_file_/feedback.txt" })
  }

  func testBrightspaceIsMatchedByNameAndStopsAtNamesakes() throws {
    let folderName = "51-7 - Ada Okafor - Jul 30, 2026 915 AM"
    try submit(["\(folderName)/\(sum)": "fails 1", "index.html": ""])
    let headings =
      "OrgDefinedId,Last Name,First Name,Sums Points Grade <Numeric MaxPoints:20>,End-of-Line Indicator"
    let rows = "\n#51,Berg,Bo,,#\n#002,Okafor,Ada,,#"
    expectError(saying: "Download id") {
      try grade(roster: headings + rows + "\n#003,Okafor,Ada,,#")
    }
    try grade(roster: headings + ",Download id" + rows + ",51\n#003,Okafor,Ada,,#")
    XCTAssertEqual(
      try result("brightspace.csv"),
      "OrgDefinedId,Sums Points Grade <Numeric MaxPoints:20>,End-of-Line Indicator\n#002,16,#\n")
    XCTAssertEqual(try returnedFiles(), ["\(folderName)/feedback.txt"])
  }

  func testBlackboardGetsItsFeedbackAsAColumn() throws {
    try submit(["HW_ada_attempt_2026-07-30-10-00-00_\(sum)": "fails 1 <b>"])
    try grade(
      roster:
        "Last Name\tFirst Name\tUsername\tHW [Total Pts: 5 Score] |77\nOkafor\tAda\tada\tNeeds Grading"
    )
    let row = try Table(out / "blackboard.csv").values[1]
    XCTAssertEqual(row.prefix(2), ["ada", "4"])
    expectText(row[4], has: "Total: 8 of 10", lacks: "<b>")
  }

  func testAPlainListNamesTheAbsentAndAnotherClassesListIsRefused() throws {
    try submit(["week1-adao/\(sum)": "passes", "Bo Berg/\(sum)": "passes"])
    expectError(saying: "Nobody in the download") { try grade(roster: "name\nZed") }
    let outcome = try grade(roster: "name,github_username\nAda,adao\n\"Berg, Bo\",bb\nCy,cy")
    XCTAssertEqual(
      outcome.totals, ["Ada (week1-adao): 10", "Berg, Bo (Bo Berg): 10", "Cy (cy): 0"])
    XCTAssertEqual(outcome.gradebook.students[2].summary, "Handed in nothing.")
  }
}
