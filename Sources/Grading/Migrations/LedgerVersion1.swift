import Basics
import Foundation

/// What a ledger of version 1 may hold that the grader no longer takes from its user.
enum LedgerVersion1 {
  /// Of the whole file, only the option `worksheet`, which was a roster for Moodle.
  private struct Stored: Codable {
    struct Content: Codable { let settings: Settings }
    struct Settings: Codable { let options: Options }
    struct Options: Codable { let worksheet: String? }

    let content: Content
  }

  static func upgrade(_ ledger: inout Ledger, in folder: OutputFolder) throws {
    let stored = try VersionedFile<Stored>(folder.ledgerFile, version: 1).read()
    if let worksheet = stored?.content.settings.options.worksheet {
      ledger.settings.options.roster = worksheet
    }
    if var book = ledger.published {
      FactsAsNotes.upgrade(&book)
      ledger.published = book
    }
    try ledger.settings.paths.map(folder.copy).forEach(makeUnicode)
  }

  /// The folder's own copy of a table is used when the original is gone, so nobody could save it
  /// again. Its marks were given from this reading of it.
  private static func makeUnicode(_ copy: URL) throws {
    guard copy.kind == .file, (try? TextFile(copy)) == nil else { return }
    // Swift 6.0 on Linux knows the old encodings only in NSString.
    let text = NSString(data: try copy.read(), encoding: String.Encoding.windowsCP1252.rawValue)
    if let text { try copy.write(text.description) }
  }
}
