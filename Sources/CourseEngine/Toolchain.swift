import Foundation

/// The Swift toolchain on `PATH`.
package struct Toolchain: Codable, Sendable {
  package let version: String
  let architecture: String
  let resourcePath: String
  /// What every compilation needs to find the SDK and XCTest.
  package let compileFlags: [String]
  package let linkFlags: [String]

  var resources: URL { URL(fileURLWithPath: resourcePath) }
  /// The folder that holds `bin` and `lib`.
  package var prefix: URL { resources.deletingLastPathComponent().deletingLastPathComponent() }

  package func program(_ name: String) -> String { (prefix / "bin" / name).path }

  /// Asking takes a tenth of a second, so the answer is kept until the compiler changes.
  package static func find(cache: URL) throws -> Toolchain {
    guard let swiftc = Command.locate("swiftc") else {
      throw CourseError("Can't find swiftc on PATH. Install Swift 6 from https://swift.org/install")
    }
    try cache.makeFolder()
    let record = cache / "toolchain-\(Fingerprint.of([swiftc.path, stamp(swiftc.path)])).json"
    if let saved = try? JSONDecoder().decode(Saved.self, from: Data(contentsOf: record)),
      saved.stamp == stamp(saved.toolchain.program("swiftc"))
    {
      return saved.toolchain
    }
    let toolchain = try ask(swiftc, in: cache)
    try record.write(Saved(toolchain: toolchain, stamp: stamp(toolchain.program("swiftc"))).json())
    return toolchain
  }

  /// Which file a path leads to, and when it was written.
  package static func stamp(_ path: String) -> String {
    let file = URL(fileURLWithPath: path).resolvingSymlinksInPath().path
    let attributes = try? FileManager.default.attributesOfItem(atPath: file)
    return "\(file) \((attributes?[.modificationDate] as? Date)?.timeIntervalSince1970 ?? 0)"
  }

  private static func ask(_ swiftc: URL, in folder: URL) throws -> Toolchain {
    let output = try Command([swiftc.path, "-print-target-info"], in: folder).output()
    func value(_ key: String) throws -> String {
      guard let value = output.captures("\"\(key)\": \"(.+)\"").first?[0] else {
        throw CourseError("\(swiftc.path) -print-target-info gave no \(key). Is it Swift 6?")
      }
      return value
    }
    let flags = try Platform.sdkFlags(in: folder)
    return Toolchain(
      version: try value("compilerVersion"),
      architecture: String(try value("triple").prefix { $0 != "-" }),
      resourcePath: try value("runtimeResourcePath"), compileFlags: flags.compile,
      linkFlags: flags.link)
  }

  private struct Saved: Codable {
    let toolchain: Toolchain
    let stamp: String
  }
}
