import Basics
import Toolchain
import XCTest

/// If a compiler rewords an error that the tools act on, this says so.
final class DiagnosticTests: XCTestCase {
  func testTheCompilersOwnErrorsHaveTheirKinds() throws {
    let cases: KeyValuePairs<String, Diagnostic.Kind> = [
      "let a: Picture": .missingType("Picture"),
      "let b: Int.Inner? = nil": .missingNestedType("Inner", in: "Int"),
      "let c = draw()": .missingName("draw"),
      "@Drawn func d() {}": .otherMissing,
      "func e(_ body: () -> Void) -> () -> Void { body }": .escapingClosure,
      "let f: Int = true": .other,
      "let g = 1 let h = 2": .syntax,
    ]
    try FileManager.default.temporaryDirectory.withScratchFolder { folder in
      try (folder / "A.swift").write(cases.map(\.key).joined(separator: "\n"))
      let errors = try Command(["swiftc", "-typecheck", "A.swift"], in: folder).run().diagnostics
      for (line, each) in zip(1..., cases) {
        XCTAssertEqual(errors.first { $0.line == line }?.kind, each.value, each.key)
      }
    }
  }
}
