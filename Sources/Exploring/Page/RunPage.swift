import Basics
import Foundation

/// Failing runs as one page, which needs no server and no network.
package struct RunPage {
  /// Where a course has the player's style and script.
  package static let resources: String = "Sources/Exploring/Resources"

  package let html: String

  package init(title: String, runs: [(title: String, stepper: Stepper)], courseAt root: URL) throws
  {
    func resource(_ name: String) throws -> Markup {
      Markup(stringLiteral: try TextFile(root / Self.resources / name).text)
    }
    let sections = try runs.map(Self.section)
    let noRuns: Markup =
      "<p>There is no failing run to show. That is no verdict: read what the command printed.</p>"
    let page: Markup = """
      <!doctype html>
      <html lang="en"><head><meta charset="utf-8">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      <title>\(title)</title><style>\(try resource("Page.css"))\(try resource("Player.css"))</style></head>
      <body><h1>\(title)</h1>
      \(lines: sections.isEmpty ? [noRuns] : sections)
      <script>\(try resource("Player.js"))</script></body></html>

      """
    html = page.text
  }

  private static func section(_ title: String, _ stepper: Stepper) throws -> Markup {
    var parts = [
      try Player(MoveGraph(followingScheduleOf: stepper), of: stepper.files).markup(isGame: false)
    ]
    if let finding = stepper.finding {
      let scenario = finding.scenario.isEmpty ? "" : finding.scenario + ". "
      parts.insert("<p>\(scenario)\(finding.message)</p>", at: 0)
      let table = finding.schedule.lines.joined(separator: "\n")
      parts.append("<noscript><pre>\(table)</pre></noscript>")
      if let drawing = finding.timeline?.svg(title: "The whole run") {
        parts.append("<div class=\"timeline\">\(drawing)</div>")
      }
    }
    return "<section><h2>✗ \(title)</h2>\(lines: parts)</section>"
  }
}
