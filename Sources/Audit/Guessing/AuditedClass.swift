import Basics
import SwiftSource

/// The class to audit, with the superclasses that the files supply.
struct AuditedClass {
  let outline: Outline
  /// The class, then its superclasses.
  let lineage: [Outline.Class]
  /// Those of subclasses first.
  let members: [Outline.Member]
  /// Members in later files are the library's, and can't be changed.
  let fileCount: Int

  var declaration: Outline.Class { lineage[0] }
  var name: String { declaration.fullName }
  var methods: [Outline.Member] { members.filter { $0.keyword == "func" && $0.body != nil } }
  var isAsynchronous: Bool { members.contains { ["isExecuting", "isFinished"].contains($0.name) } }
  /// Whether it leaves it to a subclass to begin the work.
  var onlyHoldsState: Bool { method("start") == nil && method("main") == nil }

  init(_ declaration: Outline.Class, in outline: Outline, files: [EditedFile], count: Int) throws {
    self.outline = outline
    fileCount = count
    lineage = outline.lineage(of: declaration)
    members = lineage.flatMap { owner in
      outline.members(of: owner.name).filter {
        !$0.isStatic && ($0.file < count) == (owner.file < count)
      }
    }
    let root = lineage[lineage.count - 1]
    let place = files[root.file].place(root.line)
    guard let parent = root.parent else {
      throw CourseError("\(place): \(root.name) is not a subclass of Operation.")
    }
    guard !parent.matches("^NS(Block)?Operation$") else {
      throw CourseError(
        "\(place): \(parent), and properties such as executing and finished, are Swift 2 names. "
          + "Today they are Operation, isExecuting and isFinished. Update the file first.")
    }
    guard root.inheritsFromOperation else {
      throw CourseError(
        "\(place): \(root.name) inherits from \(parent), which is in none of these files. "
          + "Add the file that declares it.")
    }
  }

  func method(_ name: String) -> Outline.Member? { methods.first { $0.name == name } }

  /// By its sound, or because it is the flag or the case that `isExecuting` looks at.
  func meansExecuting(_ word: String) -> Bool {
    let getter = members.first { $0.name == "isExecuting" }?.body ?? []
    let isCase = getter.indices.contains { getter[$0...].prefix(4).texts == ["=", "=", ".", word] }
    let isFlag =
      getter.has(word) && !getter.has("=") && members.contains { $0.name == word && $0.isBoolean }
    return word.soundsLikeExecuting || isCase || isFlag
  }

  func owner(of member: Outline.Member) -> Outline.Class {
    lineage.first { $0.name == member.owner } ?? declaration
  }

  /// Those of the nearest class that has any, with the fewest arguments first. `nil` is `init()`.
  var initialisers: [Outline.Member?] {
    let all = members.filter { $0.keyword == "init" }
    let designated = all.first { !$0.modifiers.has("convenience") }
    let depth = lineage.firstIndex { $0.name == designated?.owner } ?? lineage.count
    let usable = all.filter { member in
      lineage.prefix(depth + 1).contains { $0.name == member.owner }
    }
    let sorted = usable.sorted { $0.requiredParameters.count < $1.requiredParameters.count }
    return designated == nil ? sorted + [nil] : sorted
  }

  /// The names of the methods that `roots` lead to, in the order in which they are met.
  func methodsReached(from roots: [String]) -> [String] {
    var reached = roots
    var index = 0
    while index < reached.count {
      defer { index += 1 }
      guard !reached[index].soundsLikeEnding else { continue }
      for body in methods.filter({ $0.name == reached[index] }).compactMap(\.body) {
        for position in body.indices where !reached.contains(body[position].text) {
          let name = body[position].text
          let receiver = body.text(at: position - 1) == "." ? body.text(at: position - 2) : "self"
          let isOwn = receiver == "self" || receiver == "?" || body.text(at: position + 1) == "("
          if isOwn, name == "main" || method(name) != nil { reached.append(name) }
        }
      }
    }
    return reached
  }
}

extension String {
  var soundsLikeEnding: Bool {
    ["finish", "complete", "done"].contains(where: lowercased().contains) || self == "end"
  }

  var soundsLikeExecuting: Bool {
    ["executing", "running", "working"].contains(where: lowercased().hasSuffix)
  }
}
