import AsyncOperations
import CheckKit
import Foundation
import PictureKit

import struct PictureKit.Picture

@testable import func Exercise08.makeContactSheet

enum SheetRule: CaseIterable { case order, noWaiting, failing, cancelledDownload, cancelling }

final class SheetStory: Story<SheetRule>, @unchecked Sendable {
  private let network = OperationQueue()
  private let darkroom = OperationQueue.withOwnThread()
  private let stranger = HeldOperation<Data>()
  private var downloads: [HeldDownload] = []
  private var originals: [Picture] = []
  private var sheet: ResultOperation<Picture>?
  private var shrunk: Int = 0
  private var arrived: Int = 0
  /// The outcomes that the downloads have given reason for, other than a sheet.
  private var troubles: [String] = []
  private var isCancelled: Bool = false

  private var open: [Int] { downloads.indices.filter { downloads[$0].isExecuting } }

  override func begin() {
    let (count, areEqual) = (count(upTo: 13), choose([false, false, true]))
    tell(
      "It made a sheet of \(several(count, "download"))\(areEqual ? ", all of one picture" : "").")
    originals = (0..<count).map {
      Picture(width: 4, height: 2, colour: areEqual ? 0 : UInt32(0x0A_0A0A * $0 + tag.count))
    }
    downloads = originals.map { _ in HeldDownload() }
    network.addOperation(stranger)
    if choose([false, false], .cancelling, [true]) {
      tell("The last download waits for other work.")
      downloads.last?.addDependency(stranger)
    }
    sheet = makeContactSheet(
      from: downloads,
      shrink: { [self] in
        shrunk += 1
        return small($0)
      }, network: network, darkroom: darkroom)
  }

  override var moves: [Move] {
    [
      Move(if: !open.isEmpty, weight: 5) { self.arrive([self.choose(self.open)]) },
      Move(.failing, if: !open.isEmpty) {
        let outcome = Outcome<Data>.failure(self.chooseError())
        self.spoil("ended with \(summary(outcome))", outcome, summary(outcome))
        // The library's chains take that error for a cancel.
        if case .failure(is CancellationError) = outcome { self.troubles.append("cancelled") }
      },
      Move(.failing, if: !open.isEmpty) {
        let data = self.choose([Data("text".utf8), Data()])
        let outcome = Outcome { try Picture(png: data) }
        self.spoil(
          "gave \(several(data.count, "byte")), which are no picture", .success(data),
          summary(outcome))
      },
      Move(.cancelledDownload, if: !open.isEmpty) { self.spoil("was cancelled", nil, "cancelled") },
      Move(.cancelling, if: sheet?.isFinished == false) {
        self.tell("It cancelled the sheet.")
        (self.isCancelled, self.troubles) = (true, ["cancelled"])
        self.sheet?.cancel()
      },
    ]
  }

  private func arrive(_ indices: [Int]) {
    guard let first = indices.first else { return }
    tell(indices.count == 1 ? "Download \(first + 1) arrived." : "The other downloads arrived.")
    arrived += indices.count
    for index in indices.reversed() {
      downloads[index].finish(with: .success(originals[index].png))
    }
  }

  private func spoil(_ event: String, _ outcome: Outcome<Data>?, _ trouble: String) {
    let index = choose(open)
    tell("Download \(index + 1) \(event).")
    troubles.append(trouble)
    if let outcome { downloads[index].finish(with: outcome) } else { downloads[index].cancel() }
  }

  override func end() { arrive(open) }

  override func compare() throws {
    try expect(
      !stranger.isCancelled, "Other work on the queue should have gone on, but it was cancelled.")
    let left = downloads.filter { !$0.isFinished }
    if isCancelled {
      try expect(
        left.count { !$0.isCancelled }, equals: 0,
        "Then the number of downloads that were not cancelled")
    }
    guard troubles.isEmpty else {
      return try expect(
        sheet?.outcome, isOneOf: troubles + (left.isEmpty ? [] : ["nothing yet"]),
        "Then the sheet's outcome")
    }
    try under(.noWaiting) {
      try expect(shrunk, equals: arrived, "Then the number of calls of shrink")
    }
    guard arrived == downloads.count else {
      return try expect(sheet?.outcome, isOneOf: ["nothing yet"], "Then the sheet's outcome")
    }
    try expect(
      sheet?.outcome?.value == Picture.sideBySide(originals.map(small)),
      "The sheet should have shown all the small pictures in order, but it did not.")
  }
}
