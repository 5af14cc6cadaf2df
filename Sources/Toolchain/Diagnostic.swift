import Basics

/// An error or a warning that a compiler gave for a line.
///
/// A compiler explains itself only in English, so this is the one place that reads its sentences.
package struct Diagnostic: Equatable, Sendable {
  package enum Kind: Equatable, Sendable {
    case syntax
    case missingType(String)
    case missingNestedType(String, in: String)
    case missingName(String)
    /// An operator or an attribute, for example.
    case otherMissing
    /// A closure escapes that may not.
    case escapingClosure
    case other
  }

  package let path: String
  package let line: Int
  package let isError: Bool
  package let message: String
  /// All of it, as the compiler wrote it.
  package let text: String

  package var kind: Kind {
    if let name = message.capture(#"^cannot find type '(\w+)' in scope"#) {
      return .missingType(name)
    }
    if let names = message.captures(#"^'(\w+)' is not a member type of .*?(\w+)'$"#).first {
      return .missingNestedType(names[0], in: names[1])
    }
    if let name = message.capture(#"^cannot find '(\w+)'"#) { return .missingName(name) }
    if message.matches("^(cannot find|unknown attribute)") { return .otherMissing }
    if message.matches(#"^(expected (?!arg|elem)|unterminated|consecutive|extraneous '\}')"#) {
      return .syntax
    }
    return message.contains("escaping") ? .escapingClosure : .other
  }

  /// Whether a further file might supply what it misses.
  package var isAboutMissingDeclaration: Bool {
    switch kind {
    case .missingType, .missingName, .otherMissing: true
    default: false
    }
  }

  /// The first word inside each pair of quotes, without what a type is also known as.
  package var quotedNames: [String] {
    plainMessage.captures(#"'[^'\w]*(\w+)[^']*'"#).map { $0[0] }
  }

  /// Without the second names of types, which are often those of the explorer's stand-ins.
  package var plainMessage: String {
    message.replacing(pattern: #" \(aka '.*?'\)|StandIn\."#, with: "")
  }
}

extension Completion {
  package var diagnostics: [Diagnostic] {
    let plain = log.replacing(pattern: "\u{1B}(\\[[0-9;]*m|\\]8;;.*?\u{1B}\\\\)", with: "")
    let pattern =
      #"(?m)^((?! +\S* *\|)([^\n]+?\.swift):(\d+):\d+: (error|warning): (.+?))(?: \[#\w+\])?$"#
    return plain.captures(pattern).map { groups in
      Diagnostic(
        path: groups[1], line: Int(groups[2]) ?? 0, isError: groups[3] == "error",
        message: groups[4], text: groups[0])
    }
  }

  /// Whether a compiler failed because of a line of source, and for no other reason.
  package var blamesSource: Bool {
    let ofMachine = #"<unknown>:0: error|error: .*(No space left|quota exceeded|could not build)"#
    return ending == .exited(1) && diagnostics.contains(where: \.isError) && !log.matches(ofMachine)
  }

  /// Whether a compiler's driver says that one of its own children was killed.
  var reportsKilledChild: Bool {
    log.matches(#"due to signal (9|15)\b|command: (Killed|Terminated)"#)
  }
}
