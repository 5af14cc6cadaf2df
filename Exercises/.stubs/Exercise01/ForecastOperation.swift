import Foundation

final class ForecastOperation: Operation, @unchecked Sendable {
  typealias Service =
    @Sendable (_ city: String, _ reply: @escaping @Sendable (Result<Int, any Error>) -> Void) ->
    Void

  private let city: String
  private let service: Service
  private let show: @Sendable (Int?) -> Void

  init(city: String, service: @escaping Service, show: @escaping @Sendable (Int?) -> Void) {
    self.city = city
    self.service = service
    self.show = show
  }

  override func main() {
    // TODO: Ask the service, show its reply (nil for an error), and hold the queue until then.
  }
}
