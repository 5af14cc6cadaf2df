import Foundation

extension PictureServer {
  public struct Request: Equatable, Sendable {
    public enum Status: Sendable {
      /// Held, or still being answered.
      case open
      case answered
      /// The client closed the connection before the whole answer was sent.
      case abandoned
    }

    public let route: Route
    public var status: Status = .open
    /// Bytes of the body.
    public var bytesSent: Int = 0
  }

  /// All that the server would send for `route`, after the headers.
  public func body(of route: Route) -> Data { content(of: route).body }

  func content(of route: Route) -> (status: Int, type: String, body: Data) {
    switch route {
    case .picture(let number), .slow(let number), .held(let number), .cut(let number):
      (200, "image/png", file(number))
    case .empty(let code):
      (code, "text/plain", Data())
    case .status(let code):
      (code, "text/plain", Data("Status \(code): there is no picture here.\n".utf8))
    }
  }
}
