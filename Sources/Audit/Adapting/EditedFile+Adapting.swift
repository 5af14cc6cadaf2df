import Basics
import SwiftSource

extension EditedFile {
  /// Rewrites the words that need an app, or the Objective-C runtime.
  mutating func adaptWords() {
    for (index, token) in tokens.enumerated() {
      let rest = tokens[index...]
      let opensBracket = tokens.text(at: index + 1) == "("
      let call = opensBracket ? rest.prefix(tokens.inside(bracketAt: index + 1).count + 3) : []
      let keyPath = call.after("\\").before(",", ")")
      switch token.text {
      case "@objc", "@objcMembers", "@nonobjc":
        replace(opensBracket ? call : rest.prefix(1))
      case "package" where rest.prefix(4).keywordIndex != nil && !opensBracket:
        replace(rest.prefix(1), with: "public")
      case "#if", "#elseif":
        chooseApplesBranch(in: rest.prefix { $0.line == token.line })
      case "#keyPath":
        replace(call, with: Self.key(in: call.dropFirst(2).dropLast()))
      case "willChangeValue" where !keyPath.isEmpty, "didChangeValue" where !keyPath.isEmpty:
        replace(call.dropFirst(2).dropLast(), with: "forKey: \(Self.key(in: keyPath))")
      case "observe" where call.text(at: index + 2) == "\\":
        replace(rest.prefix(2), with: "exploredObserve(\(Self.key(in: keyPath)), ")
      case "Bundle" where rest.prefix(5).texts == ["Bundle", ".", "main", ".", "bundleIdentifier"]:
        // Often force-unwrapped for a queue's label, and nil outside an app.
        replace(rest.prefix(5), with: "Optional(\"app\")")
      case "Bundle" where rest.prefix(7).texts.suffix(3) == ["object", "(", "forInfoDictionaryKey"]:
        replace(
          rest.prefix(tokens.inside(bracketAt: index + 5).count + 7), with: "Optional<Any>(\"app\")"
        )
      default:
        break
      }
    }
  }

  /// The audit imitates Apple's Foundation, so it reads the code that is meant for that.
  private mutating func chooseApplesBranch(in condition: Tokens) {
    let system = text.contains("os(iOS)") ? "iOS" : "macOS"
    for index in condition.indices {
      let test = condition[index...].prefix(4)
      let name = test.text(at: index + 2)
      if test.prefix(2).texts == ["os", "("] {
        replace(test, with: "\(name == system)")
      } else if condition[index].text == "canImport", ["ObjectiveC", "Darwin", "os"].contains(name)
      {
        replace(test, with: "true")
      }
    }
  }

  /// Lets the end of the file name a type that is private to the type around it.
  mutating func widenPrivacy(of declaration: Outline.Class) {
    let isNested = declaration.path.count > 1
    guard isNested, let index = declaration.modifiers.index(of: "private") else { return }
    replace(tokens[index...index], with: "fileprivate")
  }

  /// The string literal that a key path stands for. It leaves out the type at its root.
  private static func key(in path: Tokens) -> String {
    let names = path.filter(\.isWord).map(\.text)
    let properties = names.dropLast().drop { $0.first?.isUppercase == true || $0 == "self" }
    return (Array(properties) + names.suffix(1)).joined(separator: ".").debugDescription
  }
}
