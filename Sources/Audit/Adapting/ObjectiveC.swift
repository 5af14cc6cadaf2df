import SwiftSource

/// Does by rewriting what the Objective-C runtime does for a class on Apple's platforms.
struct ObjectiveC {
  private(set) var files: [EditedFile]
  private let outline: Outline

  /// - Parameter count: How many of the files are compiled. The rest are only outlined.
  init(adapting files: [EditedFile], count: Int, outline: Outline) {
    self.files = files
    self.outline = outline
    for index in 0..<count { self.files[index].adaptWords() }
    for member in outline.members where member.file < count { remove("dynamic", from: member) }
    for type in outline.classes where type.file < count {
      let members = outline.members(of: type.name).filter { $0.file < count }
      for member in members where member.modifiers.has("override") {
        adaptOverride(member, in: type)
      }
      guard outline.lineage(of: type).last?.inheritsFromOperation == true else { continue }
      notifyAutomatically(among: members, of: type)
      offerClassMembers(among: members, of: type)
    }
  }

  private mutating func adaptOverride(_ member: Outline.Member, in type: Outline.Class) {
    if member.name == "observeValue" {
      remove("override", from: member)
      files[member.file].additions.append("extension \(type.fullName): ExploredObserver {}")
    } else if member.isInExtension {
      forward(to: member, from: type)
    }
  }

  /// Only the runtime lets an extension override, so the class overrides and calls the extension.
  private mutating func forward(to member: Outline.Member, from type: Outline.Class) {
    guard let body = member.body else { return }
    let name = member.modifiers.endIndex + 1
    let head = files[member.file].source(of: member.tokens[(name - 1)..<(body.startIndex - 1)])
    var call = "audited_\(member.name)"
    remove("override", from: member)
    files[member.file].replace(member.tokens[name...name], with: call)
    if member.keyword == "func" {
      let arguments = member.parameters.map { each in
        each.label.map { "\($0): \(each.name)" } ?? each.name
      }
      call += "(\(arguments.joined(separator: ", ")))"
    } else if body.accessor("set") != nil {
      call = "get { \(call) } set { \(call) = newValue }"
    }
    add("\(member.isStatic ? "class " : "")\(head) { \(call) }", to: type)
  }

  /// The setter of a `dynamic` property notifies by itself.
  private mutating func notifyAutomatically(among members: [Outline.Member], of type: Outline.Class)
  {
    let properties = members.filter { member in
      member.keyword == "var" && member.modifiers.has("dynamic") && !member.isStatic
        && !member.modifiers.has("override")
    }
    for property in properties {
      let will = " exploredWillSet(\"\(property.name)\");"
      let did = " exploredDidSet(\"\(property.name)\")"
      func insert(_ text: String, before index: Int) {
        files[property.file].insert(text, before: index)
      }
      guard let accessors = property.body else {
        let end = property.tokens.endIndex - (property.tokens.last?.text == ";" ? 1 : 0)
        insert(" { willSet {\(will) } didSet {\(did) } }", before: end)
        continue
      }
      let willSet = accessors.accessor("willSet")
      let didSet = accessors.accessor("didSet")
      if let setter = accessors.accessor("set") {
        insert("\(will) defer {\(did) };", before: setter.startIndex)
      } else if willSet != nil || didSet != nil {
        insert(
          willSet == nil ? " willSet {\(will) } " : will, before: (willSet ?? accessors).startIndex)
        let late = didSet == nil ? " didSet {\(did) } " : " defer {\(did) };"
        insert(late, before: (didSet ?? accessors).startIndex)
      }
    }
    guard !properties.isEmpty else { return }
    add(
      "func exploredProperty(_ name: String) -> Any? { \(lookUp(properties, else: "exploredProperty")) }",
      to: type)
  }

  /// The runtime finds `keyPathsForValuesAffectingIsFinished` and the like by their names, but only
  /// if they are exposed to it.
  private mutating func offerClassMembers(among members: [Outline.Member], of type: Outline.Class) {
    let prefixes = ["keyPathsForValuesAffecting", "automaticallyNotifiesObservers"]
    let named = members.filter { $0.isStatic && prefixes.contains(where: $0.name.hasPrefix) }
    guard !named.isEmpty else { return }
    let exposed = named.filter { member in
      let isImplied = type.modifiers.has("@objcMembers") && !member.isPrivate
      return member.parameters.isEmpty && (member.modifiers.has("@objc") || isImplied)
    }
    add("var exploredHasDependentKeys: Bool { true }", to: type)
    add(
      "class func exploredMember(_ name: String) -> Any? { \(lookUp(exposed, else: "exploredMember")) }",
      to: type)
  }

  private func lookUp(_ members: [Outline.Member], else inherited: String) -> String {
    let cases = members.map { member in
      "if name == \"\(member.name)\" { return \(member.name)\(member.keyword == "func" ? "()" : "") }; "
    }
    return cases.joined() + "return super.\(inherited)(name)"
  }

  private mutating func add(_ override: String, to type: Outline.Class) {
    files[type.file].insert(" public override \(override);", before: type.body.startIndex)
  }

  private mutating func remove(_ modifier: String, from member: Outline.Member) {
    guard let index = member.modifiers.index(of: modifier) else { return }
    files[member.file].replace(member.tokens[index...index])
  }
}
