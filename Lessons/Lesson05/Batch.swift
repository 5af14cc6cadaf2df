import Foundation
import LessonKit

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

/// Some downloads on one queue, recorded on the stage and reported as they go.
final class Batch: Sendable {
  let folder: URL
  let downloads: [Download]
  private let stage: Stage
  private let meter: Meter = Meter()
  private let tasks: Locked<[String: URLSessionTask]> = Locked([:])
  /// How many quarters of each download have been reported.
  private let reported: Locked<[String: Int]> = Locked([:])

  /// - Parameter addresses: Each with the name of its lane and of its file.
  init(
    _ kind: Download.Type, _ addresses: [(name: String, url: URL)], width: Int, on stage: Stage
  ) throws {
    self.stage = stage
    folder = try stage.makeOutputFolder("Lesson05")
    let configuration = URLSessionConfiguration.ephemeral
    configuration.timeoutIntervalForRequest = 30
    let session = URLSession(configuration: configuration, delegate: meter, delegateQueue: nil)
    downloads = addresses.map { [folder, tasks] name, url in
      let lane = stage.lane(name)
      let download = kind.init(url, to: folder.appendingPathComponent(name), session: session) {
        task in
        lane.begin()
        tasks.update { $0[name] = task }
      }
      download.onFinish { [unowned download] in Self.report(download, in: lane, on: stage) }
      return lane.watch(download)
    }
    stage.queue(width: width).addOperations(downloads, waitUntilFinished: false)
  }

  /// Prints progress, and returns whether every download has finished.
  func poll() -> Bool {
    for (name, task) in tasks.value where task.state == .running {
      let quarters = Int(4 * meter.fractionReceived(by: task))
      guard (1...3).contains(quarters), quarters > reported.value[name] ?? 0 else { continue }
      reported.update { $0[name] = quarters }
      stage.print("\(name): \(quarters * 25)%")
    }
    return downloads.allSatisfy(\.isFinished)
  }

  /// Marks the requests that ended without their operation saying so.
  func recordSilentFailures() {
    for download in downloads where download.isExecuting {
      stage.lane(download.file.lastPathComponent).record(.failure)
    }
  }

  private static func report(_ download: Download, in lane: Lane, on stage: Stage) {
    switch download.result {
    case .success(let size):
      lane.record(.result)
      stage.print("\(lane.name): saved \(size) bytes")
    case .failure(let error):
      lane.record(.failure)
      stage.print("\(lane.name): failed, \(reason(error))")
    case nil:
      break
    }
  }

  private static func reason(_ error: any Error) -> String {
    switch (error as? URLError)?.code {
    case .cancelled: "it was cancelled"
    case .timedOut: "the server said nothing for 30 seconds"
    case .cannotFindHost: "there is no host of that name"
    case .cannotConnectToHost: "nothing accepted the connection"
    default: error.localizedDescription
    }
  }
}

/// For a task with a completion handler, macOS counts the bytes and Linux only tells a delegate.
private final class Meter: NSObject, URLSessionDataDelegate, Sendable {
  private let received: Locked<[Int: Int64]> = Locked([:])

  func urlSession(_ session: URLSession, dataTask: URLSessionDataTask, didReceive data: Data) {
    received.update { $0[dataTask.taskIdentifier, default: 0] += Int64(data.count) }
  }

  func fractionReceived(by task: URLSessionTask) -> Double {
    let bytes = max(task.countOfBytesReceived, received.value[task.taskIdentifier] ?? 0)
    let expected = task.countOfBytesExpectedToReceive
    return expected > 0 ? Double(bytes) / Double(expected) : 0
  }
}
