/// Under the explorer there is no XCTest. A program runs one check, and never returns from it.
open class ExploredChecks {
  open class var findsDataRaces: Bool { true }

  public init() {}

  public func check(
    _ title: String, points: Int, read section: String,
    _ body: @escaping @Sendable () throws -> Void
  ) throws {
    let search = CheckSearch(findsDataRaces: Self.findsDataRaces, check: body)
    Explorer.main(replaying: search.allScenarios(), search: search.perform)
  }

  /// The whole of the program: it runs the test method that the request names.
  public static func main(_ methods: [String: () throws -> Void]) {
    try? methods[Explorer.request.entry]?()
  }
}
