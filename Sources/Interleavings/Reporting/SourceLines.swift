import Foundation

/// Finds the line of source behind a step.
struct SourceLines {
  struct Line: Equatable {
    let file: String
    let number: Int
    let text: String
  }

  /// Files in a folder of this name, and lines that end in it, aren't the user's and aren't shown.
  static let supportFolder: String = "explorer-support"

  static func isSupport(_ file: String) -> Bool { file.contains("/\(supportFolder)/") }

  private var files: [String: [Substring]] = [:]
  private var places: [UInt: (file: String, line: Int)] = [:]

  /// Asks the toolchain where `callers` are. If it can't say, their steps are printed in words.
  init(lookingUp callers: [UInt]) {
    let callers = Array(Set(callers))
    guard !callers.isEmpty, let program = Bundle.main.executablePath else { return }
    // A return address lies just after its call, which may be on the next line.
    let command = Platform.lineLookup(of: callers.map { $0 - 1 }, in: program)
    guard let answer = try? Command(command).run().output else { return }
    for (caller, text) in zip(callers, answer.split(separator: "\n")) {
      guard let start = text.firstIndex(of: "/"), let colon = text.lastIndex(of: ":"),
        start < colon, let line = Int(text[colon...].dropFirst().prefix(while: \.isNumber))
      else { continue }
      places[caller] = (String(text[start..<colon]), line)
    }
  }

  mutating func line(of step: Step) -> Line? {
    if let place = step.place { return line(Int(place.line), of: "\(place.file)") }
    // The innermost caller that has a line: the compiler's own accessors have none.
    for caller in step.callers {
      if let place = places[caller], let line = line(place.line, of: place.file) { return line }
    }
    return nil
  }

  private mutating func line(_ number: Int, of file: String) -> Line? {
    let lines = files[file] ?? Self.read(file)
    files[file] = lines
    guard lines.indices.contains(number - 1), !Self.isSupport(file),
      !lines[number - 1].hasSuffix(Self.supportFolder),
      // The audit writes its test work into one of the user's lines.
      !lines[number - 1].contains("Interleavings.Subject.")
    else { return nil }
    return Line(
      file: URL(fileURLWithPath: file).lastPathComponent, number: number,
      text: lines[number - 1].trimmingCharacters(in: .whitespaces))
  }

  private static func read(_ file: String) -> [Substring] {
    String(decoding: FileManager.default.contents(atPath: file) ?? Data(), as: UTF8.self)
      .split(omittingEmptySubsequences: false) { $0 == "\n" || $0 == "\r\n" || $0 == "\r" }
  }
}
