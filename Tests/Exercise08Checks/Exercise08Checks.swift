import AsyncOperations
import CheckKit
import Foundation
import PictureKit

@testable import func Exercise08.makeContactSheet

final class Exercise08Checks: ExerciseChecks {
  func testOrder() throws {
    try check("The sheet shows every picture, in order", points: 3, read: "An outcome to pass on") {
      let job = try Job().started()
      for index in [2, 0, 1] { try job.deliver(index) }
      let done = "Delivered pictures 3, 1 and 2, in that order"
      let outcome = try job.outcome(after: done)
      try expect(
        outcome.value != nil, "\(done). The sheet should have succeeded, but was \(outcome).")
      try expect(
        outcome.value == Picture.sideBySide(pictures.map(small)),
        """
        \(done). The sheet should have shown small pictures 1, 2 and 3 from left to right, but was \
        \(describe(outcome.value as Any)) with something else in it.
        """)
    }
  }

  func testQueues() throws {
    try check(
      "Each kind of work runs on its own queue", points: 2, read: "A queue for each kind of work"
    ) {
      let job = Job(suspended: true)
      job.darkroom.isSuspended = false
      try settle()
      try expect(
        !job.downloads.contains(where: \.isExecuting),
        "Suspended the network queue. The downloads should have waited, but one started.")
      job.darkroom.isSuspended = true
      job.network.isSuspended = false
      try job.started()
      for index in 0..<3 { try job.deliver(index) }
      try expect(
        job.shrunk.value == 0,
        "Suspended the darkroom queue. shrink should have waited, but it ran.")
      job.network.isSuspended = true
      job.darkroom.isSuspended = false
      _ = try job.outcome(
        after: "Delivered every picture, suspended the network queue and resumed the darkroom")
      try expect(job.shrunk.value, equals: 3, "For three pictures, the number of calls of shrink")
    }
  }

  func testNoWaiting() throws {
    try check(
      "A picture doesn't wait for the others", points: 1, read: "A queue for each kind of work"
    ) {
      let job = try Job().started()
      try job.deliver(1)
      try eventually(
        """
        Delivered picture 2 and held back the others, with a darkroom of width 1. It should have \
        been shrunk, but shrink was never called.
        """
      ) { job.shrunk.value == 1 }
    }
  }

  func testFailure() throws {
    try check("A failure reaches the sheet", points: 2, read: "Bad news travels down") {
      let lost = try Job().ending(with: .failure(Lost()), "Failed download 2 of three")
      guard case .failure(is Lost) = lost else {
        throw CheckFailure(
          "Failed download 2 of three. The sheet should have had its error, but was \(lost).")
      }
      let done = "Download 2 of three was not a picture"
      let unreadable = try Job().ending(with: .success(Data("Hello".utf8)), done)
      guard case .failure(is UnreadablePicture) = unreadable else {
        throw CheckFailure(
          "\(done). The sheet should have had the decoder's error, but was \(unreadable).")
      }
    }
  }

  func testCancelledDownload() throws {
    try check("A cancelled download cancels the sheet", points: 1, read: "Bad news travels down") {
      let job = try Job().started()
      job.downloads[1].cancel()
      for index in [0, 2] { try job.deliver(index) }
      try job.expectCancelled(after: "Cancelled download 2 of three")
    }
  }

  func testCancelledSheet() throws {
    try check(
      "Cancelling the sheet cancels the downloads", points: 1, read: "Bad news travels down"
    ) {
      let job = try Job().started()
      try job.deliver(0)
      let bystander = HeldDownload()
      job.network.addOperation(bystander)
      job.sheet.cancel()
      try eventually(
        """
        Cancelled the sheet while it still waited for two downloads, so before its main(). Both \
        should have been cancelled, but they went on.
        """
      ) { job.downloads[1].isCancelled && job.downloads[2].isCancelled }
      try job.expectCancelled(after: "Cancelled the sheet")
      try expect(
        !bystander.isCancelled,
        "Cancelled the sheet. Somebody else's download on the same queue was cancelled with it.")
      bystander.finish()
    }
  }
}

private struct Lost: Error {}

private let pictures = (1...3).map { Picture.town($0, width: 24, height: 16) }

@Sendable private func small(_ picture: Picture) -> Picture { picture.resized(toWidth: 12) }

/// A download that ends when the check says so, or when it is cancelled.
private final class HeldDownload: ResultOperation<Data>, @unchecked Sendable {
  override func main() {
    onCancel { self.finish() }
  }
}

/// A contact sheet of three held downloads.
private struct Job {
  let downloads = (0..<3).map { _ in HeldDownload() }
  let network = OperationQueue()
  let darkroom = OperationQueue.withOwnThread()
  let shrunk = Locked(0)
  let sheet: ResultOperation<Picture>

  init(suspended: Bool = false) {
    (network.isSuspended, darkroom.isSuspended) = (suspended, suspended)
    sheet = returning("Called makeContactSheet. It should have returned at once, but it waited.") {
      [downloads, network, darkroom, shrunk] in
      makeContactSheet(
        from: downloads,
        shrink: { picture in
          shrunk.update { $0 += 1 }
          return small(picture)
        }, network: network, darkroom: darkroom)
    }
  }

  @discardableResult
  func started() throws -> Job {
    try eventually("All three downloads should have started on the network queue, but they didn't.")
    {
      downloads.allSatisfy(\.isExecuting)
    }
    try settle()
    return self
  }

  func deliver(_ index: Int) throws {
    downloads[index].finish(with: .success(pictures[index].png))
    try settle()
  }

  func outcome(after done: String) throws -> Outcome<Picture> {
    try eventually("\(done). The sheet should have finished, but it never did.") {
      sheet.isFinished
    }
    return sheet.outcome ?? .failure(CheckFailure("no outcome"))
  }

  /// Ends the middle download with `outcome`, and delivers the other two.
  func ending(with outcome: Outcome<Data>, _ done: String) throws -> Outcome<Picture> {
    try started()
    downloads[1].finish(with: outcome)
    for index in [0, 2] { try deliver(index) }
    return try self.outcome(after: done)
  }

  func expectCancelled(after done: String) throws {
    let outcome = try outcome(after: done)
    guard case .cancelled = outcome else {
      throw CheckFailure(
        "\(done). The sheet's outcome should have been cancelled, but was \(outcome).")
    }
  }
}
