import Foundation

/// A file of text: UTF-8, or UTF-16 with a byte order mark. Other encodings could only be guessed.
package struct TextFile: Sendable {
  /// The file is there, but is not Unicode text.
  package struct NotUnicode: LocalizedError, CustomStringConvertible {
    let file: URL

    package var errorDescription: String? { description }

    package var description: String {
      let isTable = file.pathExtension.lowercased() != "swift"
      let inExcel = isTable ? " In a spreadsheet, that is the file type \"CSV UTF-8\"." : ""
      return "\(file.path) is not Unicode text. Save it again as UTF-8.\(inExcel)"
    }
  }

  /// Without a byte order mark.
  package let text: String
  private let original: Data
  private var encoding: String.Encoding = .utf8

  package init(_ file: URL) throws {
    original = try file.read()
    // UTF-16 without its mark would pass for UTF-8, with a zero beside its first letter.
    guard let decoded = try? String(contentsOf: file, usedEncoding: &encoding),
      !decoded.utf8.prefix(2).contains(0)
    else { throw NotUnicode(file: file) }
    text = String(decoded.unicodeScalars.drop { $0 == "\u{FEFF}" })
  }

  /// Other text, in this file's encoding and with its byte order mark.
  package func data(of newText: String) -> Data {
    let wide: String.Encoding = original.first == 0xFE ? .utf16BigEndian : .utf16LittleEndian
    let unmarked = encoding == .utf16 ? wide : encoding
    let mark = original.dropLast(text.lengthOfBytes(using: unmarked))
    return mark + (newText.data(using: unmarked) ?? Data())
  }
}
