import Basics

/// How a manifest wants its targets compiled, from `swift package dump-package`.
struct PackageSettings: Decodable {
  private struct Version: Decodable {
    let text: String

    enum CodingKeys: String, CodingKey { case text = "_version" }
  }

  private struct Trait: Decodable {
    let name: String
    let enabledTraits: [String]
  }

  /// One word, or a list of them.
  private struct Words: Decodable {
    let all: [String]

    init(from decoder: any Decoder) {
      all = (try? [String](from: decoder)) ?? (try? [String(from: decoder)]) ?? []
    }
  }

  private struct Setting: Decodable {
    struct Condition: Decodable {
      let platformNames: [String]
      let config: String?
      let traits: [String]?
    }

    let tool: String
    let kind: [String: [String: Words]]
    let condition: Condition?
  }

  private struct Target: Decodable {
    let name: String
    let packageAccess: Bool?
    let settings: [Setting]
  }

  private let name: String
  private let toolsVersion: Version
  private let swiftLanguageVersions: [String]?
  private let traits: [Trait]?
  private let targets: [Target]

  private var defaultTraits: [String] {
    traits?.first { $0.name == "default" }?.enabledTraits ?? []
  }

  /// The mode, and the compiler's flags, for a debug build on this system.
  func compilation(of targetName: String) -> (language: Language, flags: [String]) {
    let target = targets.first { $0.name == targetName }
    let tools = toolsVersion.text
    var mode =
      swiftLanguageVersions?.filter { $0 < "7" }.max()
      ?? (tools.hasPrefix("4.2") ? "4.2" : String(tools.prefix(1)))
    var flags = defaultTraits.flatMap { ["-D", $0] }
    if target?.packageAccess == true {
      flags += ["-package-name", name.replacing(pattern: #"\W"#, with: "_")]
    }
    for setting in target?.settings ?? [] where setting.tool == "swift" && holds(setting.condition)
    {
      guard let (kind, values) = setting.kind.first, let words = values["_0"]?.all else { continue }
      switch kind {
      case "swiftLanguageMode", "swiftLanguageVersion": mode = words.first ?? mode
      case "define": flags += ["-D"] + words
      case "enableUpcomingFeature": flags += ["-enable-upcoming-feature"] + words
      case "enableExperimentalFeature": flags += ["-enable-experimental-feature"] + words
      case "defaultIsolation": flags += ["-default-isolation"] + words
      // The explorer needs an unoptimised build, shows no warnings and keeps no index.
      case "unsafeFlags":
        flags += words.filter { !$0.matches("^-(Xfrontend$|O|warnings-as-errors|index-ignore)") }
      default: break
      }
    }
    return mode >= "6" ? (.swift6, flags) : (.swift5, flags + ["-swift-version", mode])
  }

  private func holds(_ condition: Setting.Condition?) -> Bool {
    guard let condition else { return true }
    return (condition.platformNames.isEmpty || condition.platformNames.contains(Platform.name))
      && condition.config != "release"
      && condition.traits?.contains(where: defaultTraits.contains) != false
  }
}
