import AsyncOperations
import Foundation

typealias MakeDownload = @Sendable (URL) -> ResultOperation<Data>
typealias Deliver = @Sendable (Data) -> Void
typealias Cancel = @Sendable () -> Void

/// What the scenes need of each version of a row.
protocol PictureRow: Sendable {
  func show(_ url: URL)
}

/// The first version that most people write.
struct NaiveRow: PictureRow {
  let queue: OperationQueue
  let makeDownload: MakeDownload
  let draw: Deliver

  func show(_ url: URL) {
    let download = makeDownload(url)
    download.onFinish { if let data = download.outcome?.value { draw(data) } }
    queue.addOperation(download)
  }
}
