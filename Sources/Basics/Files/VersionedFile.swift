import Foundation

/// A JSON file that users keep from one release to the next. It has a key `version`, beside the
/// keys of its contents.
package struct VersionedFile<Contents: Codable>: Sendable {
  private struct Header: Codable {
    let version: Int
  }

  private struct Whole: Encodable {
    let header: Header
    let contents: Contents

    func encode(to encoder: any Encoder) throws {
      try header.encode(to: encoder)
      try contents.encode(to: encoder)
    }
  }

  package let url: URL
  private let version: Int

  package init(_ url: URL, version: Int) {
    self.url = url
    self.version = version
  }

  /// Nil if the file is missing or damaged.
  /// - Throws: If it can't be read, or a newer course wrote it. It must then be left alone.
  package func read() throws -> Contents? {
    guard url.exists else { return nil }
    let data = try url.read()
    guard let found = try? Header(json: data).version else { return nil }
    guard found <= version else {
      throw CourseError(
        "\(url.path) has version \(found), from a newer course. Update, or move the file away.")
    }
    return found == version ? try? Contents(json: data) : nil
  }

  /// The same, but a damaged file is moved out of the way, and `didMove` is told where to.
  package func read(
    if isValid: (Contents) -> Bool = { _ in true }, movingDamaged didMove: (URL) -> Void
  ) throws -> Contents? {
    if let contents = try read(), isValid(contents) { return contents }
    guard url.exists else { return nil }
    let name = url.deletingPathExtension().lastPathComponent
    let copy = url.parent / "\(name)-damaged-\(UUID().uuidString.prefix(8)).json"
    guard rename(url.path, copy.path) == 0 else {
      throw CourseError("\(url.path) is damaged, and can't be moved. Move it away yourself.")
    }
    didMove(copy)
    return nil
  }

  package func write(_ contents: Contents) throws {
    try url.write(Whole(header: Header(version: version), contents: contents).json())
  }
}
