import Basics
import Toolchain
import XCTest

@testable import Grading

final class ArchiveTests: GradingCase {
  override func setUpWithError() throws {
    try super.setUpWithError()
    try skipWithoutZip()
  }

  /// A zip of `submissions`, with links as links. `zip` won't write a bad name, so those are
  /// put in afterwards, in place of names of the same length.
  private func archive(options: [String] = [], replacing names: [String: [UInt8]] = [:]) throws
    -> URL
  {
    let file = folder / "\(UUID().uuidString).zip"
    try Command(["zip", "-qryD"] + options + [file.path, "."], in: submissions).output()
    var data = try Data(contentsOf: file)
    for (old, new) in names {
      while let range = data.range(of: Data(old.utf8)) { data.replaceSubrange(range, with: new) }
    }
    try file.write(data)
    return file
  }

  private func summaries(_ download: URL? = nil) throws -> [String: String] {
    try grade(download, into: folder / UUID().uuidString).gradebook.students.reduce(into: [:]) {
      summaries, student in
      summaries[student.id] = "\(student.exercises[0].status) \(student.summary)".trimmed
    }
  }

  func testAnUnsafeSubmissionIsRefusedAndNoOtherIs() throws {
    try submit([
      "good/\(sum)": "passes", "escapes/UP/UP/escaped.txt": "x", "ROOT/escaped.txt": "x",
      "large/\(sum)": String(repeating: " ", count: IntakeLimits.answerBytes + 1),
      "broken/work.zip": "not a zip", "link/notes.txt": "", "good/.build/x": "",
    ])
    try (folder / "secret.swift").write("passes")
    for link in ["link/\(sum)", "good/.build/debug"] {
      try FileManager.default.createSymbolicLink(
        at: submissions / link, withDestinationURL: folder / "secret.swift")
    }
    expectText(try summaries()["link"], has: "refused", "it is a link")

    let badNames = ["UP/UP/": Array("../../".utf8), "ROOT/": Array("/ROO/".utf8)]
    let file = try archive(replacing: badNames)
    let found = try summaries(file)
    XCTAssertEqual(found["good"], "passed")
    expectText(found["escapes"], has: "missing", "leads out of the archive")
    expectText(found["link"], has: "refused", "it is a link")
    expectText(found["large"], has: "refused", "larger than 256 KB")
    expectText(found["broken"], has: "refused", "not a zip file")
    XCTAssertEqual(try grade(file).gradebook.unattributed.map(\.path), ["/ROO/escaped.txt"])
  }

  func testABadPathInTheEnclosingFolderCostsNoStudentAnything() throws {
    try submit(["all/a/\(sum)": "passes", "all/b/\(sum)": "passes", "all/UP/UP/x": ""])
    let file = try archive(replacing: ["UP/UP/": Array("../../".utf8)])
    XCTAssertEqual(try summaries(file), ["a": "passed", "b": "passed"])
    XCTAssertEqual(try grade(file).gradebook.unattributed.map(\.path), ["all/../../x"])
  }

  func testWhatCannotBeReadIsNamedAndCostsNothing() throws {
    try submit([
      "a/\(sum)": "passes", "a/old.zip": "not a zip", "a/UP/UP/x": "", "b/\(sum)": "passes",
    ])
    try FileManager.default.createSymbolicLink(
      atPath: (submissions / "a/NOTES.md").path, withDestinationPath: sum)
    let outcome = try grade(archive(replacing: ["UP/UP/": Array("../../".utf8)]))
    XCTAssertEqual(outcome.totals, ["a: 10", "b: 10"])
    expectText(
      try result("feedback/a.txt"), has: "NOTES.md: it is a link", "old.zip: it is not a zip",
      "leads out")
  }

  func testTarArchivesAreRead() throws {
    try (folder / "work/hw é/\(sum)").write("passes")
    for (name, flags) in ["a.tar": "-cf", "b.tar.gz": "-czf", "c.TGZ": "-czf"] {
      try Command(["tar", flags, (submissions / name).path, "."], in: folder / "work").output()
    }
    try submit(["d.tar.gz": "not a tar"])
    let found = try summaries()
    XCTAssertEqual(["a", "b", "c"].map { found[$0] }, ["passed", "passed", "passed"])
    expectText(found["d"], has: "refused", "damaged")
    try Command(["tar", "-czf", "../all.tgz", "."], in: submissions).output()
    XCTAssertEqual(try summaries(folder / "all.tgz"), found)
  }

  func testHugeListingsAreRefusedBeforeTheyAreKept() throws {
    let name = String(repeating: "n", count: 200)
    try submit(["\(name)/\(name)/\(name)/a": "", "b": ""])
    let zip = Archive(file: try archive())
    XCTAssertThrowsError(try zip.members(listingBytes: 500) { _ in false })
    XCTAssertEqual(try zip.members(listingBytes: 700) { _ in false }.count, 2)
  }

  func testANameThatIsNotUTF8CostsNothing() throws {
    try submit(["ada/\(sum)": "passes"])
    let script = #"e=$(printf '\351'); cp -R ada "ren$e" && : > "ada/caf$e.txt""#
    try XCTSkipUnless(
      Command(["sh", "-c", script], in: submissions).run().succeeded, "This disk takes only UTF-8.")
    defer { _ = try? Command(["rm", "-r", "submissions"], in: folder).run() }
    XCTAssertEqual(try grade().totals, ["ada: 10", "rené: 10"])
  }

  func testZipsMayBeNestedOnlySoDeep() throws {
    var work = folder / "level0"
    try (work / sum).write("passes")
    for depth in 1...IntakeLimits.archiveDepth + 1 {
      let next = folder / "level\(depth)"
      try next.makeFolder()
      try work.zip(to: next / "inner.zip")
      try FileManager.default.copyItem(at: next / "inner.zip", to: submissions / "\(depth).zip")
      work = next
    }
    let found = try summaries()
    XCTAssertEqual(found["\(IntakeLimits.archiveDepth)"], "passed")
    expectText(found["\(IntakeLimits.archiveDepth + 1)"], has: "refused", "nested too deeply")
  }

  func testAMemberThatLiesAboutItsSizeIsStopped() throws {
    try submit(["liar/\(sum)": String(repeating: " ", count: 0x41_4243), "good/\(sum)": "passes"])
    let found = try summaries(archive(replacing: ["CBA\0": [0, 0x40, 0, 0]]))
    expectText(found["liar"], has: "refused", "damaged")
    XCTAssertEqual(found["good"], "passed")
  }

  func testTheArchivesOfOtherToolsAreRead() throws {
    try submit(["RenX/\(sum)": "passes", "win+\(sum)": "passes", "a[1]*/\(sum)": "passes"])
    // Zip64, stored, and with the sizes after the data.
    for options in [["-fz"], ["-0"], ["-fd"]] {
      let file = try archive(
        options: options,
        replacing: ["RenX": Array("Ren".utf8) + [0x82], "win+": Array("win\\".utf8)])
      XCTAssertEqual(try summaries(file), ["René": "passed", "win": "passed", "a[1]*": "passed"])
    }
    expectText(try summaries(archive(options: ["-P", "word"]))["RenX"], has: "needs a password")
  }

  func testDamageAnywhereInAnArchiveEndsInARefusalOrTheSameFile() throws {
    try submit([sum: String(repeating: "passes ", count: 20)])
    let whole = try Data(contentsOf: archive(options: ["-X"]))
    var refusals = 0
    for place in whole.indices {
      var data = whole
      data[place] ^= 0xFF
      try (folder / "damaged.zip").write(data)
      do {
        let archive = Archive(file: folder / "damaged.zip")
        for member in try archive.members(skipping: { _ in false }) {
          let file = try archive.extract(member, in: folder)
          XCTAssertEqual(try Data(contentsOf: file), try Data(contentsOf: submissions / sum))
        }
      } catch is Refusal {
        refusals += 1
      }
    }
    XCTAssertGreaterThan(refusals, 20)
  }
}
