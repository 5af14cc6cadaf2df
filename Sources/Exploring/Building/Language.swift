/// The mode in which code is compiled against the stand-ins.
package enum Language: Sendable {
  case swift6
  /// For Swift 6 code that a stand-in's signature is too strict for. It keeps the checks of
  /// isolation that Swift 6 makes while a program runs.
  case lenientSwift6
  case swift5

  var flags: [String] {
    // The parts of Swift 6 that let more code compile.
    let features = ["BareSlashRegexLiterals", "ImplicitOpenExistentials", "IsolatedDefaultValues"]
    let older = ["-swift-version", "5"] + features.flatMap { ["-enable-upcoming-feature", $0] }
    return switch self {
    case .swift6: ["-swift-version", "6"]
    case .lenientSwift6:
      older + ["-strict-concurrency=complete", "-enable-upcoming-feature", "DynamicActorIsolation"]
    case .swift5: older
    }
  }
}
