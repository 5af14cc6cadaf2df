import AsyncOperations
import Foundation
import PictureKit

/// One picture's way from an address to a miniature.
struct Pipeline {
  let download: DownloadOperation
  let resize: ResultOperation<Picture>
  let tiltShift: ResultOperation<Picture>

  init(_ url: URL, with filters: Filters) {
    download = DownloadOperation(url)
    resize = download.then { data in try filters.resize(data) }
    tiltShift = resize.then { picture in filters.tiltShift(picture) }
  }

  func start(network: OperationQueue, darkroom: OperationQueue) {
    network.addOperation(download)
    darkroom.addOperations([resize, tiltShift], waitUntilFinished: false)
  }
}

/// What `then` replaces: a dependency, and nothing else.
func plainStep(after download: DownloadOperation, use: @escaping @Sendable (Data?) -> Void)
  -> Operation
{
  let step = CompletionOperation { done in
    use(download.outcome?.value)
    done()
  }
  step.addDependency(download)
  return step
}
