import Foundation
import LessonKit
import PictureKit

extension Scene {
  static let careless = Scene(
    "Handling only success",
    setUp: "The server runs inside this lesson. It also drops the third connection halfway."
  ) { stage in
    let server = try PictureServer()
    defer { server.stop() }
    let items = [
      server.item("town.png", from: .picture(1)),
      server.item("missing.png", from: .missing),
      server.item("cut.png", from: .cut(2)),
      server.item("next.png", from: .picture(3)),
    ]
    let batch = try DownloadBatch(CarelessDownload.self, items, width: 1, on: stage)
    defer { batch.deleteFiles() }
    let missing = batch.downloads[1]
    let cut = batch.downloads[2]

    try stage.wait(for: "the dropped request to end") { batch.hasRequestEnded("cut.png") }
    stage.settle()
    // Not every URLSession reports an error for a body that is cut short.
    let wasDropReported = !cut.isFinished
    if wasDropReported {
      stage.lane("cut.png").record(.failure)
    } else {
      try stage.wait(for: "the last download") { batch.isFinished }
    }
    stage.play()

    let timeline = stage.showTimeline()
    let errorPage = (try? String(contentsOf: missing.file, encoding: .utf8)) ?? ""
    try stage.conclude(
      "missing.png counts as a success, and it contains the words \"\(errorPage.prefix(10))\".",
      given: errorPage.contains("404"))
    if wasDropReported {
      try stage.conclude(
        """
        cut.png got an error, took the early return and never finished. So next.png never started.
        """,
        given: cut.isExecuting, timeline.time(.started, "next.png").isInfinite)
    } else {
      stage.say(
        """
        This system's URLSession reported no error for the dropped connection, so cut.png counts \
        as a success too, with half of a picture. Any error that it does report takes the early \
        return. That operation then never finishes, as the timeline on the lesson's page shows.
        """)
    }
  }

  static let everyPathFinishes = Scene("Every path finishes") { stage in
    let server = try PictureServer()
    defer { server.stop() }
    let items = [
      server.item("slow.png", from: .slow(1)),
      server.item("town2.png", from: .picture(2)),
      server.item("missing.png", from: .missing),
      server.item("cut.png", from: .cut(3)),
      server.item("town4.png", from: .picture(4)),
      server.item("town5.png", from: .picture(5)),
    ]
    let batch = try DownloadBatch(Download.self, items, width: 2, on: stage)
    try stage.wait(for: "six downloads") {
      batch.printProgress(asking: server)
      return batch.isFinished
    }
    stage.settle()

    let timeline = stage.showTimeline()
    let pictures = batch.downloads.compactMap { download in
      try? Picture(png: Data(contentsOf: download.file))
    }
    try stage.conclude(
      """
      All \(timeline.count(.finished)) finished: \(pictures.count) with a whole picture, and \
      \(timeline.count(.failure)) with an error. No more than \(timeline.peak(.working)) ran at \
      once. The pictures are in \(batch.folder.path)
      """,
      given: pictures.count == 4, timeline.time(.failure, "missing.png").isFinite,
      timeline.peak(.working) <= 2)
    if timeline.time(.result, "cut.png").isFinite {
      stage.say(
        """
        This system's URLSession reported no error for the dropped connection, so cut.png was \
        saved with half of its bytes. Only decoding the picture shows that it is incomplete.
        """)
    }
  }

  static let cancelled = Scene("A server that never answers") { stage in
    let server = try PictureServer()
    defer { server.stop() }
    let items = [
      server.item("held.png", from: .held(1)),
      server.item("next.png", from: .picture(2)),
    ]
    let batch = try DownloadBatch(Download.self, items, width: 1, on: stage)
    defer { batch.deleteFiles() }
    try stage.wait(for: "the first request") { !server.requests.isEmpty }
    Thread.sleep(forTimeInterval: 0.2)  // Only so that the wait shows in the timeline.
    stage.lane("held.png").record(.cancelled)
    batch.downloads[0].cancel()
    try stage.wait(for: "both downloads to finish") { batch.isFinished }
    stage.settle()

    let timeline = stage.showTimeline()
    let delay = timeline.time(.finished, "held.png") - timeline.time(.cancelled, "held.png")
    let serverRemark =
      server.seesFirstConnectionClose()
      ? "The server saw the client close the connection."
      : "The server has not yet seen the connection close: URLSession decides when to close it."
    try stage.conclude(
      """
      \(serverRemark) The cancelled task called back with an error, so the operation finished by \
      its usual path, \(ms(delay)) after cancel(). Then the queue started the next download.
      """,
      given: delay > 0, timeline.count(.failure) == 1, timeline.count(.result) == 1)
  }

  static func ownAddresses(_ addresses: [String]) -> Scene {
    Scene("Your own addresses") { stage in
      var items: [DownloadBatch.Item] = []
      for (index, address) in addresses.enumerated() {
        guard let url = webURL(from: address) else {
          stage.print("Skipped '\(address)': an address looks like https://host/path")
          continue
        }
        let name = fileName(for: url, number: index + 1)
        stage.print("\(name) is \(address)")
        items.append(DownloadBatch.Item(name: name, url: url))
      }
      guard !items.isEmpty else { throw LessonError("none of the addresses can be downloaded.") }

      let batch = try DownloadBatch(Download.self, items, width: 2, on: stage)
      // There is no deadline: a large file may take long, and a silent server times out.
      while !batch.isFinished {
        batch.printProgress()
        Thread.sleep(forTimeInterval: 0.02)
      }
      stage.settle()
      let savedCount = stage.showTimeline().count(.result)
      try stage.conclude(
        "Saved \(savedCount) of \(addresses.count) in \(batch.folder.path)",
        given: batch.downloads.allSatisfy { download in download.result != nil })
    }
  }
}

/// Returns `nil` unless the address is http or https, and has a host.
private func webURL(from address: String) -> URL? {
  guard let url = URL(string: address), let host = url.host, !host.isEmpty else { return nil }
  let scheme = url.scheme?.lowercased() ?? ""
  return ["http", "https"].contains(scheme) ? url : nil
}

/// The number keeps two addresses with the same ending from sharing a file.
private func fileName(for url: URL, number: Int) -> String {
  let safeName = url.lastPathComponent.filter { character in
    character.isLetter || character.isNumber || "._-".contains(character)
  }
  return safeName.isEmpty ? "\(number)-download" : "\(number)-\(safeName.suffix(40))"
}
