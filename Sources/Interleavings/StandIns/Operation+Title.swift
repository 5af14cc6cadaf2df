import Foundation

extension StandIn.Operation {
  /// By class, since reflection is slow.
  nonisolated(unsafe) private static var titles: [ObjectIdentifier: String] = [:]

  /// What a message calls it.
  var title: String {
    if let name { return "the operation \"\(name)\"" }
    let key = ObjectIdentifier(type(of: self))
    if let title = Self.titles[key] { return title }
    let mirrors = sequence(first: Mirror(reflecting: self), next: \.superclassMirror)
    // A check's own subclass means nothing to the reader.
    let known = mirrors.map(\.subjectType).first { !String(reflecting: $0).contains("Checks.") }
    let title = "the \("\(known ?? type(of: self))".prefix { $0 != "<" })"
    Self.titles[key] = title
    return title
  }
}
