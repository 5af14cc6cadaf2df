/// An address on a `PictureServer`, and how the server behaves there. The number picks the town.
public enum Route: Hashable, Sendable {
  /// The picture, at once.
  case picture(Int)
  /// The picture in ten pieces, a twentieth of a second apart.
  case slow(Int)
  /// The picture, but not before the server is told to release it.
  case held(Int)
  /// Half of the picture, then the connection is dropped.
  case cut(Int)
  /// A page of text with this HTTP status.
  case status(Int)
  /// This HTTP status, and no body.
  case empty(Int)

  /// Status 404.
  public static let missing: Route = .status(404)

  public var path: String {
    switch self {
    case .picture(let number): "/picture/\(number).png"
    case .slow(let number): "/slow/\(number).png"
    case .held(let number): "/held/\(number).png"
    case .cut(let number): "/cut/\(number).png"
    case .status(let code): "/status/\(code).png"
    case .empty(let code): "/empty/\(code).png"
    }
  }

  /// Any path that is not a route is `missing`.
  init(path: String) {
    let path = String(path.prefix { $0 != "?" })
    let number = Int(path.filter(\.isNumber)) ?? 0
    var routes: [Route] = [.picture(number), .slow(number), .held(number), .cut(number)]
    if (200..<600).contains(number) { routes += [.status(number), .empty(number)] }
    self = routes.first { $0.path == path } ?? .missing
  }
}
