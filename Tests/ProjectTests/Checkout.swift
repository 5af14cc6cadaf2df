import Basics
import Foundation

enum Checkout {
  static let root = URL(fileURLWithPath: #filePath).deletingLastPathComponent()
    .deletingLastPathComponent().deletingLastPathComponent()

  /// The files whose names end in `suffix`, outside hidden folders.
  static func files(_ suffix: String, in folder: URL = root) -> [URL] {
    folder.filesBelow().filter { $0.hasSuffix(suffix) }.map { folder / $0 }
  }

  static func name(of file: URL) -> String { String(file.path.dropFirst(root.path.count + 1)) }
}
