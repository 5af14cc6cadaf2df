import Basics
import XCTest

final class BasicsTests: XCTestCase {
  func testSourceIsTheSameHoweverItWasSaved() throws {
    let text = "let größe = 1\r\n"
    let saved: [Data?] = [
      Data(text.utf8), Data("\u{FEFF}\(text)".utf8), Data("let größe = 1\r".utf8),
      "\u{FEFF}\(text)".data(using: .utf16LittleEndian),
      "\u{FEFF}\(text)".data(using: .utf16BigEndian),
    ]
    try FileManager.default.temporaryDirectory.withScratchFolder { folder in
      for data in saved {
        try (folder / "A.swift").write(XCTUnwrap(data))
        XCTAssertEqual(try SourceFile(folder / "A.swift").text, "let größe = 1\n")
      }
      // A "©" from an old editor, and UTF-16 without its mark.
      for bytes in [[0x2F, 0x2F, 0xA9], [0x61, 0x00]] as [[UInt8]] {
        try (folder / "A.swift").write(Data(bytes))
        XCTAssertThrowsError(try SourceFile(folder / "A.swift")) { error in
          XCTAssertTrue(
            error.reason.contains("A.swift is not Unicode text. Save it again as UTF-8"))
        }
      }
    }
  }

  func testArgumentsAreSortedAndMistakesAreNamed() throws {
    let options = [Option("--url", "ADDRESS", help: ""), Option("--step", help: "")]
    func parse(_ line: String) throws -> Arguments {
      try Arguments(line.components(separatedBy: " "), options: options, count: 0...1, usage: "U")
    }
    let arguments = try parse("--url a=b x --step --url=c=d")
    XCTAssertEqual(arguments.values, ["--url": ["a=b", "c=d"], "--step": []])
    XCTAssertEqual(arguments.plain, ["x"])
    for (line, words) in [
      "--url --step": "needs a value", "--step=1": "takes no value",
      "--ulr": "Did you mean '--url'?",
      "a b": "Too many",
    ] {
      XCTAssertThrowsError(try parse(line)) { XCTAssertTrue("\($0)".contains(words), "\($0)") }
    }
  }
}
