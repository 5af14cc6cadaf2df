import AsyncOperations
import Foundation
import PictureKit

func makeContactSheet(
  from downloads: [ResultOperation<Data>],
  shrink: @escaping @Sendable (Picture) -> Picture,
  network: OperationQueue,
  darkroom: OperationQueue
) -> ResultOperation<Picture> {
  // TODO: Chain a step to each download, join the steps in one operation, and queue them all.
  ResultOperation<Picture>()
}
