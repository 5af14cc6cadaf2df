import Basics
import Foundation
import SwiftSource

/// All the files that the user named, and the operations in them.
struct Project: Sendable {
  /// A declaration at the top level of a file.
  struct Declaration: Sendable {
    let file: Int
    let tokens: Tokens
    /// The name that it declares, or that it extends.
    let name: String
    var isExtension: Bool { tokens.keyword == "extension" }
  }

  let files: [EditedFile]
  /// The library's own files. They are only read, to learn what its subclasses inherit.
  let library: [EditedFile]
  let declarations: [Declaration]
  /// The classes that inherit from `Operation`, or seem to. A superclass comes before its subclasses.
  private(set) var operations: [Outline.Class] = []
  private let outline: Outline
  /// For each file: the parts of its path, and whether it imports the library.
  private let places: [(components: [String], importsLibrary: Bool)]
  private let libraryClasses: Set<String>

  var classes: [Outline.Class] { outline.classes }

  init(paths: [String], library folder: URL) throws {
    func read(_ path: String) throws -> EditedFile {
      EditedFile(path: path, text: try SourceFile(URL(fileURLWithPath: path)).text)
    }
    var seen: Set<URL> = []
    let all = try paths.flatMap(Self.swiftFiles).filter { path in
      seen.insert(URL(fileURLWithPath: path).resolved).inserted
    }
    let files = try all.map(read)
    let library = files.contains(where: \.importsLibrary) ? try Self.swiftFiles(folder.path) : []
    self.init(files, library: try library.map(read))
  }

  init(_ files: [EditedFile], library: [EditedFile] = []) {
    self.files = files
    self.library = library
    outline = Outline(files)
    places = files.map { file in
      (URL(fileURLWithPath: file.path).standardized.pathComponents, file.importsLibrary)
    }
    let open = Outline(library).classes.filter { $0.modifiers.has("open") }
    libraryClasses = Set(open.map(\.name))
    declarations = files.indices.flatMap { file in
      files[file].tokens.statements.compactMap { statement in
        guard let name = statement.declaredName, statement.keyword != "import" else { return nil }
        return Declaration(file: file, tokens: statement, name: name)
      }
    }
    let lineages = classes.map(lineage).filter { lineage in
      let root = lineage.last?.parent ?? ""
      return root.hasSuffix("Operation") || root.hasSuffix("Op")
    }
    operations = lineages.sorted { $0.count < $1.count }.map { $0[0] }
  }

  /// The class, then its superclasses, as far as the user's files declare them.
  func lineage(of declaration: Outline.Class) -> [Outline.Class] {
    var found = [declaration]
    while let child = found.last, let name = child.parent, !isLibrarys(name, in: child.file) {
      let candidates = outline.classes(named: name).filter { !found.contains(where: $0.isSame) }
      // A class of the app that is called `Operation` hides Foundation's only from its neighbours.
      guard let parent = nearest(candidates, to: child.file, file: \.file).first,
        !child.inheritsFromOperation
          || closeness(parent.file, child.file) >= folderDepth(child.file)
      else { break }
      found.append(parent)
    }
    return found
  }

  /// Whether `name` means one of the library's classes in that file.
  func isLibrarys(_ name: String, in file: Int) -> Bool {
    guard places[file].importsLibrary, libraryClasses.contains(name) else { return false }
    return !outline.classes(named: name).contains { closeness($0.file, file) >= folderDepth(file) }
  }

  /// A folder may hold several programs that use the same names, so the nearest declarations win.
  func nearest<Item>(_ items: [Item], to origin: Int, file: (Item) -> Int) -> [Item] {
    let best = items.map { closeness(file($0), origin) }.max()
    return items.filter { closeness(file($0), origin) == best }
  }

  private func closeness(_ one: Int, _ other: Int) -> Int {
    zip(places[one].components, places[other].components).prefix { $0 == $1 }.count
  }

  private func folderDepth(_ file: Int) -> Int { places[file].components.count - 1 }

  /// A file itself, or the Swift files below a folder. Hidden folders, links to folders and the
  /// copies of other people's packages are passed over.
  private static func swiftFiles(_ path: String) throws -> [String] {
    let url = URL(fileURLWithPath: path)
    guard url.exists else { throw CourseError("There is no file \(path).") }
    guard url.hasDirectoryPath else { return [path] }
    let others: Set = ["Pods", "Carthage", "DerivedData", "Package.swift"]
    let files = url.filesBelow(skipping: others, withLinks: true).filter { $0.hasSuffix(".swift") }
    return files.map(NSString(string: path).appendingPathComponent)
  }
}

extension EditedFile {
  var importsLibrary: Bool {
    SourceFile(name: name, text: text).imports.contains("AsyncOperations")
  }
}
