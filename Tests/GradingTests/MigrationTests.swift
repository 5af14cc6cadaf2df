import Basics
import XCTest

@testable import Grading

final class MigrationTests: GradingCase {
  func testARememberedWorksheetBecomesTheRosterEvenIfOnlyItsLatin1CopyIsLeft() throws {
    try submit(["Zoë_11_assignsubmission_file/\(sum)": "passes"])
    let sheet =
      "Identifier,Full name,Status,Grade,Maximum grade\nParticipant 11,Zoë,Submitted,,50.00\n"
    let path = try file("sheet.csv", sheet)
    try grade { $0.options.roster = path }
    let filled = try result("moodle.csv")

    let ledger = out / ".grading/ledger.json"
    let stored = try TextFile(ledger).text
    try ledger.write(stored.replacingOccurrences(of: "\"roster\" :", with: "\"worksheet\" :"))
    XCTAssertNotEqual(try TextFile(ledger).text, stored)
    let latin1 = NSString(string: sheet).data(using: String.Encoding.isoLatin1.rawValue)
    try OutputFolder(root: out).copy(of: path).write(XCTUnwrap(latin1))
    URL(fileURLWithPath: path).remove()

    try grade()
    expectText(filled, has: "Zoë,Submitted,50.00")
    XCTAssertEqual(try result("moodle.csv"), filled)
  }

  func testStoredNotesBecomeFacts() throws {
    try submit(["ada/\(sum)": "passes"])
    var book = try grade().gradebook
    book.students[0].notes = ["Late.", "Handed in by the group A.B.", "No answer file was found."]
    book.students[0].adjustments = ["Exercise 04: Set to 6. Seen in person"]
    FactsAsNotes.upgrade(&book)
    XCTAssertEqual(book.students[0].facts, [.late, .inGroup(name: "A.B"), .markedByHand])
    XCTAssertEqual(book.students[0].notes, ["No answer file was found."])
  }
}
