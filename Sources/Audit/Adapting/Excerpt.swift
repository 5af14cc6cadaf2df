import Basics
import SwiftSource

/// What one class needs of a project, in a form that compiles on this machine.
///
/// Whatever doesn't compile is taken out, piece by piece. A statement becomes a stop, so the audit
/// ends there only if the class really gets to it.
struct Excerpt {
  /// The user's files as they were written, and which of the project's each one is.
  let originals: [EditedFile]
  let projectFiles: [Int]
  /// The same files with less in them, and then the support file.
  var files: [EditedFile]
  let library: [EditedFile]
  /// Why each stop is there, by its number.
  var causes: [String] = []
  /// Why each declaration has been taken out or made up, by its name.
  var missing: [String: String] = [:]
  /// Why each statement is passed over, by its place, and whether it only logs.
  var leftOut: [String: (cause: String, onlyLogs: Bool)] = [:]

  /// Types through which the work could change this machine.
  private static let forbidden: [String] = [
    "FileManager", "FileHandle", "Process", "UserDefaults", "OutputStream",
  ]

  init(for audited: Outline.Class, in project: Project, support: String) {
    let needed = project.declarations(neededBy: audited)
    projectFiles = Set(needed.map(\.file)).sorted()
    originals = projectFiles.map { project.files[$0] }
    let usesLibrary = originals.contains(where: \.importsLibrary)
    library = usesLibrary ? project.library : []
    files = projectFiles.map { index in
      var file = project.files[index]
      let kept = needed.filter { $0.file == index }.map(\.tokens.startIndex)
      for statement in file.tokens.statements where !kept.contains(statement.startIndex) {
        let isImport = statement.keyword == "import" && statement.has("AsyncOperations")
        if !statement.isDirective, !isImport { file.replace(statement) }
      }
      return file.applied
    }
    let imports = usesLibrary ? "import AsyncOperations\n" : ""
    files.append(EditedFile(path: "AuditSupport.swift", text: imports + support))
    for name in Self.forbidden where files.contains(where: { $0.tokens.has(name) }) {
      guard !needed.contains(where: { $0.name == name && !$0.isExtension }) else { continue }
      makeUp(name, because: "\(name) is kept from the code under audit.")
    }
  }

  var outline: Outline { Outline(files + library) }

  /// The files without what needs the Objective-C runtime, and then those of the library.
  func adapted(with outline: Outline) -> [EditedFile] {
    ObjectiveC(adapting: files + library, count: files.count, outline: outline).files
  }

  /// The outline's class that is `audited` in the project.
  func find(_ audited: Outline.Class, in outline: Outline) -> Outline.Class? {
    outline.classes.first { other in
      other.path == audited.path && projectFiles.dropFirst(other.file).first == audited.file
    }
  }

  /// Declares an empty type in place of one that wasn't supplied, such as `UIImage`.
  mutating func makeUp(_ name: String, within outer: String? = nil, because cause: String) {
    missing[name] = cause
    var declaration = "public class \(name)\(genericClause(of: name)): Error, ComparedByIdentity, "
    declaration += "@unchecked Sendable { public init(audit: Void) {} }"
    if files.contains(where: { $0.text.matches("@escaping \(name)\\b") }) {
      declaration = "public typealias \(name) = () -> Void"
    } else if outer == nil, isUsedAsProtocol(name) {
      declaration = "public protocol \(name): AnyObject {}"
    }
    if let outer { declaration = "extension \(outer) { \(declaration) }" }
    files[files.count - 1].additions.append(declaration)
    files[files.count - 1] = files[files.count - 1].applied
  }

  private func genericClause(of name: String) -> String {
    for tokens in files.map(\.tokens) {
      guard
        let index = tokens.indices.first(where: { tokens[$0...].prefix(2).texts == [name, "<"] })
      else { continue }
      let names = tokens[index...].genericArguments.indices.map { "Argument\($0)" }
      return "<\(names.joined(separator: ", "))>"
    }
    return ""
  }

  /// Whether it follows `any`, or stands in a list of conformances where no class can.
  private func isUsedAsProtocol(_ name: String) -> Bool {
    let head =
      #"\b(class\s[^{}:]*:[^{}]*,|(struct|enum|actor|extension|protocol)\s[^{}:]*:([^{}]*,)?)"#
    return files.contains { $0.text.matches("(\(head)|\\bany|\\bsome|&)\\s*\(name)\\b") }
  }
}
