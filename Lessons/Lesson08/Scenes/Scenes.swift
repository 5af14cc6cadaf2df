import AsyncOperations
import Foundation
import LessonKit
import PictureKit

extension Scene {
  static let callbacks = Scene("Nested callbacks") { stage in
    let routes: [Route] = [.held(1), .held(2), .held(3)]
    let recorder = try PipelineRecorder(routes, on: stage)
    defer { recorder.server.stop() }
    let miniatures = Locked<[Picture?]>([])
    for number in 1...3 {
      let filters = recorder.filters(forPicture: number) {
        stage.lane("download \(number)").record(.result)
      }
      miniature(of: recorder.url(ofPicture: number), with: filters) { picture in
        miniatures.update { miniatures in miniatures.append(picture) }
      }
    }
    try stage.wait(for: "three requests") { recorder.server.requests.count >= 3 }
    Thread.sleep(forTimeInterval: 0.15)  // Only so that the wait shows in the timeline.
    for route in routes { recorder.server.release(route) }
    try stage.wait(for: "three pictures") { miniatures.value.count == 3 }

    let mostDownloads = stage.showTimeline().peak(.working, prefix: "download")
    try stage.conclude(
      """
      It works, and all \(mostDownloads) downloads ran at once. No operation queue knows about \
      this work, so you have no width to set and nothing to cancel.
      """,
      given: !miniatures.value.contains(nil), mostDownloads == 3)
  }

  static let plainDependencies = Scene("A dependency only means \"after\"") { stage in
    let routes: [Route] = [.missing, .held(2)]
    let recorder = try PipelineRecorder(routes, steps: ["download", "resize"], on: stage)
    defer { recorder.server.stop() }
    var downloads: [Operation] = []
    var resizes: [Operation] = []
    for number in 1...2 {
      let download = DownloadOperation(recorder.url(ofPicture: number))
      recorder.watch(download, ofPicture: number)
      let lane = stage.lane("resize \(number)")
      let resize = plainStep(after: download) { data in
        lane.record(.started)
        let input = data == nil ? "no data" : "data"
        stage.print("resize \(number) runs, with \(input)")
      }
      downloads.append(download)
      resizes.append(lane.watch(resize))
    }
    recorder.filterQueue.addOperations(resizes, waitUntilFinished: false)
    recorder.downloadQueue.addOperations(downloads, waitUntilFinished: false)
    try recorder.cancel(downloads[1], ofPicture: 2)
    try recorder.waitUntilFinished(resizes)

    stage.showTimeline()
    let runsWithoutData = stage.printed.filter { $0.hasSuffix("no data") }
    try stage.conclude(
      """
      \(runsWithoutData.count) resizes ran with nothing to resize. For a queue, a failed operation \
      and a cancelled operation are both simply finished.
      """,
      given: runsWithoutData.count == 2, !resizes[1].isCancelled)
  }

  static let pipeline = Scene("A pipeline") { stage in
    let recorder = try PipelineRecorder([.slow(1), .slow(2), .slow(3)], on: stage)
    defer { recorder.server.stop() }
    let pipelines = recorder.startPipelines()
    try recorder.waitUntilFinished(pipelines.map(\.tiltShift))
    let timeline = stage.showTimeline()

    let folder = try stage.makeOutputFolder("Lesson08")
    var changedCount = 0
    for (index, pipeline) in pipelines.enumerated() {
      guard let before = pipeline.resize.outcome?.value,
        let after = pipeline.tiltShift.outcome?.value
      else { continue }
      let file = folder.appendingPathComponent("town\(index + 1).png")
      try Picture.sideBySide([before, after]).png.write(to: file)
      if before != after { changedCount += 1 }
    }
    // On a busy machine, the last download can end before a filter gets a thread.
    let filterTimes = (1...3).map { number in timeline.time(.workBegan, "resize \(number)") }
    let downloadTimes = (1...3).map { number in timeline.time(.result, "download \(number)") }
    let firstFilter = filterTimes.min() ?? .infinity
    let lastDownload = downloadTimes.max() ?? 0
    stage.observe(firstFilter < lastDownload ? "overlap" : "afterwards")
    let mostDownloads = timeline.peak(.working, prefix: "download")
    try stage.conclude(
      """
      No more than \(mostDownloads) downloads ran at once, and each filter ran when its input was \
      ready and its queue had room. \(ms(timeline.total(.working))) of work took \
      \(ms(timeline.last(.finished))). Each file shows a picture before the tilt-shift on the \
      left, and after it on the right. The files are in \(folder.path)
      """,
      given: mostDownloads <= 2, changedCount == 3)
  }

  static let failuresPassedDown = Scene("Failures are passed down the chain") { stage in
    let recorder = try PipelineRecorder([.missing, .held(2), .picture(3)], on: stage)
    defer { recorder.server.stop() }
    let pipelines = recorder.startPipelines()
    let lastSteps = pipelines.map(\.tiltShift)
    let byteCounts = pipelines.map { ByteCount(after: $0.download) }
    recorder.filterQueue.addOperations(byteCounts, waitUntilFinished: false)
    try recorder.cancel(pipelines[1].download, ofPicture: 2)
    try recorder.waitUntilFinished(lastSteps)
    try recorder.waitUntilFinished(byteCounts)

    let endings = lastSteps.map { describe($0.outcome) }
    let byteCountEndings = byteCounts.map { describe($0.outcome) }
    for (index, ending) in endings.enumerated() { stage.print("tilt \(index + 1): \(ending)") }

    let timeline = stage.showTimeline()
    let filteredPictures: [Int] = (1...3).filter { number in
      timeline.time(.workBegan, "resize \(number)").isFinite
    }
    let expectedEndings = ["failed with status 404", "cancelled"]
    try stage.conclude(
      """
      All \(timeline.count(.finished)) steps finished, and only \(filteredPictures.count) picture \
      was filtered. The last step of each chain knows what happened to the first.
      """,
      given: filteredPictures == [3], timeline.count(.finished) == 9,
      endings.starts(with: expectedEndings), byteCountEndings.starts(with: expectedEndings))
  }
}

private func describe<Value>(_ outcome: Outcome<Value>?) -> String {
  switch outcome {
  case .success(let value): "\(value)"
  case .failure(let error as HTTPStatusError): "failed with status \(error.status)"
  case .failure(let error): "failed: \(error.localizedDescription)"
  case .cancelled: "cancelled"
  case nil: "not finished"
  }
}
