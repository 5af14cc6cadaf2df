import Basics
import Foundation

/// What the name of an uploaded file says about it.
enum FileName {
  private static let backupWords = "back ?ups?|bak|old|older|orig|original|previous|attic|archived?"
  private static let versionWords =
    "copy|final|new|latest|fixed|draft|attempt|try|v|version|hw|homework|week|exercises?|swift|txt"

  /// Allows any case, `ada_` in front, `-1`, ` (2)` or `_final` behind, and the endings of text.
  static func isName(_ name: String, of wanted: String) -> Bool {
    let stem = String(wanted.dropLast(".swift".count))
    guard name.lowercased().contains(stem.lowercased()), mayBeCode(name) else { return false }
    let escaped = NSRegularExpression.escapedPattern(for: stem)
    return name.matches(#"(?is)^(?:.*[^a-z])?\#(escaped)(?:[-_ (.\d].*)?$"#)
  }

  static func isSwift(_ name: String) -> Bool { name.matches(#"(?i)\.swift(\.txt)?$"#) }
  static func mayBeCode(_ name: String) -> Bool {
    name.matches(#"(?i)\.(swift|txt|text)$|^[^.]+$"#)
  }

  static func isBackup(_ path: String) -> Bool {
    path.matches(#"(?i)(?<![a-z])(\#(backupWords))(?![a-z])"#)
  }

  /// What is left of a name without the answer's own name, and without words and numbers for versions.
  static func owner(of name: String, answer: String = ".swift") -> String {
    let stem = answer.dropLast(".swift".count).lowercased()
    let words = #"(?<![a-z])(\#(backupWords)|\#(versionWords))(?![a-z])[ _-]?\d*"#
    return name.lowercased().replacingOccurrences(of: stem, with: "")
      .replacing(pattern: #"(-|\(| )\d{1,2}\)?(?=\.|$)|\#(words)|[\W_]"#, with: "")
  }

  /// What a file seems to be.
  static func kind(of name: String) -> String {
    let kinds: KeyValuePairs<String, String> = [
      #"swift|swift\.txt"#: "a Swift file that no answer uses",
      "rtf|rtfd|docx?|odt|pages|pdf": "a document, not a plain text file",
      "7z|rar|gz|bz2|xz|zst|dmg": "an archive that is neither zip nor tar",
      "png|jpe?g|heic|gif": "a picture", "html?": "a web page or a typed answer",
      "txt|text|md": "text that is not an answer", "url|webloc": "a web address",
    ]
    return kinds.first { name.matches(#"(?i)\.(\#($0.key))$"#) }?.value ?? "not a Swift file"
  }
}

extension String {
  /// Unlike a file's text, its name in a student's archive can't be saved again. Older zip programs
  /// write names in the code page that the format prescribes, and a Mac writes UTF-8 unmarked.
  init(fileName bytes: Data, else encoding: Encoding) {
    // Swift 6.0 on Linux knows the old encodings only in NSString.
    let old = NSString(data: bytes, encoding: encoding.rawValue)?.description ?? ""
    self = String(data: bytes, encoding: .utf8) ?? old
  }
}
