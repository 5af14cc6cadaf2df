import Foundation

/// Waits on a group, and shows the forecast on the main queue, as an app would.
final class ForecastOperation: BlockOperation, @unchecked Sendable {
  init(
    city: String,
    service:
      @escaping @Sendable (String, @escaping @Sendable (Result<Int, any Error>) -> Void) ->
      Void,
    show: @escaping @Sendable (Int?) -> Void
  ) {
    super.init()
    addExecutionBlock {
      let group = DispatchGroup()
      group.enter()
      service(city) { reply in
        DispatchQueue.main.async {
          show(try? reply.get())
          group.leave()
        }
      }
      group.wait()
    }
  }
}
