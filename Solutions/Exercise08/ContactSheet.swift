import AsyncOperations
import Foundation
import PictureKit

func makeContactSheet(
  from downloads: [ResultOperation<Data>],
  shrink: @escaping @Sendable (Picture) -> Picture,
  network: OperationQueue,
  darkroom: OperationQueue
) -> ResultOperation<Picture> {
  // A step for each download, so that no picture waits for another.
  let steps = downloads.map { $0.then { data in shrink(try Picture(png: data)) } }
  let sheet = Sheet(of: steps)
  // Here and not in `main()`, which a cancelled sheet never reaches.
  sheet.onCancel { for download in downloads { download.cancel() } }
  darkroom.addOperations(steps + [sheet], waitUntilFinished: false)
  network.addOperations(downloads, waitUntilFinished: false)
  return sheet
}

private final class Sheet: ResultOperation<Picture>, @unchecked Sendable {
  private let steps: [ResultOperation<Picture>]

  init(of steps: [ResultOperation<Picture>]) {
    self.steps = steps
    super.init()
    for step in steps { addDependency(step) }
  }

  override func main() {
    // `get()` throws a step's error or its cancellation, and `Outcome` turns either back.
    let outcome = Outcome { Picture.sideBySide(try steps.compactMap { try $0.outcome?.get() }) }
    finish(with: outcome)
  }
}
