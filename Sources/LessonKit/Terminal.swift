import Foundation

/// How to write text for whoever is reading standard output.
public struct Terminal: Sendable {
  public enum Style: Int, Sendable {
    case bold = 1
    case faint = 2
    case red = 31
    case green = 32
    case yellow = 33
    case blue = 34
  }

  public let width: Int
  public let usesColour: Bool

  public init(width: Int, usesColour: Bool) {
    self.width = width
    self.usesColour = usesColour
  }

  /// The terminal's real width, if standard output is a terminal.
  public static var columns: Int? {
    var size = winsize()
    let isSized = ioctl(STDOUT_FILENO, UInt(TIOCGWINSZ), &size) == 0 && size.ws_col > 0
    return isSized ? Int(size.ws_col) : nil
  }

  /// At most 80 columns, and colour only on a terminal that wants it.
  public static var standard: Terminal {
    let environment = ProcessInfo.processInfo.environment
    return Terminal(
      width: max(30, min(80, columns ?? 80)),
      usesColour: isatty(STDOUT_FILENO) == 1 && (environment["NO_COLOR"] ?? "").isEmpty
        && environment["TERM"] != "dumb")
  }

  public func styled(_ text: String, _ style: Style) -> String {
    usesColour && !text.isEmpty ? "\u{1B}[\(style.rawValue)m\(text)\u{1B}[0m" : text
  }

  /// `text` made harmless, indented, and broken at spaces. A line that fits is left as it is.
  public func wrapped(_ text: String, indent: Int = 0) -> String {
    var lines: [String] = []
    for paragraph in Self.harmless(text).split(separator: "\n", omittingEmptySubsequences: false) {
      let margin = String(repeating: " ", count: indent) + paragraph.prefix { $0 == " " }
      var line: [Substring] = []
      for word in paragraph.drop(while: { $0 == " " })
        .split(separator: " ", omittingEmptySubsequences: false)
      {
        if !line.isEmpty, (margin + (line + [word]).joined(separator: " ")).count > width {
          lines.append(margin + line.joined(separator: " "))
          line = []
        }
        if !(line.isEmpty && word.isEmpty) { line.append(word) }
      }
      lines.append(line.isEmpty ? "" : margin + line.joined(separator: " "))
    }
    return lines.joined(separator: "\n")
  }

  /// Replaces the characters that would let somebody's text give a terminal orders.
  public static func harmless(_ text: String) -> String {
    var scalars = String.UnicodeScalarView()
    for scalar in text.unicodeScalars where scalar != "\r" {
      let isOrder = scalar.properties.generalCategory == .control || scalar.properties.isBidiControl
      scalars.append(isOrder && scalar != "\n" && scalar != "\t" ? "\u{FFFD}" : scalar)
    }
    return String(scalars)
  }

  /// Unbuffered, so that lines arrive as they happen even through a pipe.
  public static func write(_ text: String, to handle: FileHandle = .standardOutput) {
    try? handle.write(contentsOf: Data(text.utf8))
  }
}
