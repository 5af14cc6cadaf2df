import Basics
import CourseEngine
import Schedules
import XCTest

final class PageTests: XCTestCase {
  private func code(_ text: String) -> String {
    "\n" + text.lines.map(\.trimmed).filter { !$0.isEmpty }.joined(separator: "\n") + "\n"
  }

  /// A lesson's page quotes the lesson or the library. Any other page may quote any file.
  func testSwiftOnAPageIsTakenFromCodeThatCompiles() throws {
    let sources = try Checkout.files(".swift").map {
      (Checkout.name(of: $0), code(try SourceFile($0).text))
    }
    var blocks = 0
    for page in Checkout.files(".md") {
      let name = Checkout.name(of: page)
      var folders = name.hasPrefix("Lessons/") ? [String(name.prefix(16)), "Sources/"] : [""]
      // That file is compiled under both default isolations.
      if name.hasPrefix("Sources/AsyncOperations/") {
        folders = ["Tests/AsyncOperationsTests/GuideExamples"]
      }
      let allowed = sources.filter { folders.contains(where: $0.0.hasPrefix) }.map(\.1).joined()
      for block in try SourceFile(page).text.captures("(?s)```swift\n(.*?)```") {
        blocks += 1
        XCTAssertNotNil(
          Data(allowed.utf8).range(of: Data(code(block[0]).utf8)),
          "\(name) has drifted:\n\(block[0])")
      }
    }
    XCTAssertGreaterThan(blocks, 20)
  }

  func testEveryLinkAndPictureIsThere() throws {
    for page in Checkout.files(".md") {
      let prose = try SourceFile(page).text
        .replacingOccurrences(of: "(?s)```.*?```|`[^`\n]*`", with: "", options: .regularExpression)
      for link in prose.captures(#"\]\((?!https?:)([^)#]*)#?([^)]*)"#) {
        let target = link[0].isEmpty ? page : page.deletingLastPathComponent() / link[0]
        let isThere =
          try target.exists && (link[1].isEmpty || anchors(in: target).contains(link[1]))
        XCTAssertTrue(isThere, "\(Checkout.name(of: page)): \(link)")
      }
    }
  }

  private func anchors(in page: URL) throws -> [String] {
    try SourceFile(page).text.captures("(?m)^#+ (.*)").map { heading in
      heading[0].lowercased().replacing(pattern: #"[^\w -]"#, with: "")
        .replacing(pattern: " ", with: "-")
    }
  }

  func testEveryLessonShowsATimelineAndKeepsNoPictureThatItDoesNotShow() throws {
    for lesson in (Checkout.root / "Lessons").children where lesson.pathExtension.isEmpty {
      let shown = try SourceFile(lesson / "README.md").text.captures(#"\(Pictures/(.+?)\)"#).map {
        $0[0]
      }
      XCTAssertFalse(shown.isEmpty, lesson.lastPathComponent)
      XCTAssertEqual(Set(shown), Set((lesson / "Pictures").children.map(\.lastPathComponent)))
    }
  }

  func testEveryUnitHasItsFourFoldersAndItsFilesAreUnique() throws {
    let course = try Course(root: Checkout.root)
    for (folder, prefix, suffix) in [
      ("Lessons", "Lesson", ""), ("Exercises", "Exercise", ""), ("Solutions", "Exercise", ""),
      ("Tests", "Exercise", "Checks"),
    ] {
      let names = (Checkout.root / folder).children.map(\.lastPathComponent).filter {
        $0.hasPrefix(prefix) && $0.hasSuffix(suffix)
      }
      XCTAssertEqual(names, course.ids.map { prefix + $0 + suffix })
    }
    let files = try course.exercises().flatMap(\.stubs).map { $0.name.lowercased() }
    XCTAssertEqual(files.count, Set(files).count)
  }
}
