/// Something that a program uses, and that the explorer doesn't model or can't see into. A fault
/// may hide behind it, so no search of that program is exhaustive.
package struct UncheckedUse: Codable, Hashable, Sendable {
  package enum Kind: Codable, Hashable, Sendable {
    case weakOrdering
    case randomNumber
    case manyWaitingBlocks
    case manyIterations
    case workThatGoesOn
    case idleWork
    // The rest are found in the source, since a run passes through them unseen.
    case keyPath
    case buffer
    case measuredTime
    case rawMemory(String)
    case file(String)
    case object(String)
    case cFunction(String)
    /// The program's symbols could not be listed.
    case libraries
  }

  package let kind: Kind
  package let site: Site

  package init(_ kind: Kind, at site: Site) {
    self.kind = kind
    self.site = site
  }
}

extension UncheckedUse.Kind {
  /// What was used, and what that leaves open.
  package var sentence: String {
    let limits = RunLimits()
    return switch self {
    case .weakOrdering:
      "An atomic with a relaxed or another weak ordering was run as if it had the strongest."
    case .randomNumber: "A random number was tried with only some of its values."
    case .manyWaitingBlocks:
      "Over \(limits.poolThreads) blocks wait at once, and Dispatch may not have so many threads."
    case .manyIterations:
      "Of more than \(limits.iterations) iterations, not every pair was run at the same time."
    case .workThatGoesOn: "A timer or a loop was still going at the end, and was stopped there."
    case .idleWork: "A thread or task still waits at the end, and is taken for an idle worker."
    case .buffer:
      "A buffer's elements are seen only through its subscript, and not in a loop or a copy."
    case .keyPath: "A read or write through a key path is not seen."
    case .measuredTime: "The clock is read, and only the shortest possible time was tried."
    case .rawMemory(let name): "The memory that \(name) reads or writes is not seen."
    case .file(let name): "What \(name) reads or writes in a file is not seen."
    case .object(let name): "The inside of \(name) is not seen, so a race there would be missed."
    case .cFunction(let name): "What the C function \(name) does is not seen."
    case .libraries: "Without the program nm, it is not known which libraries the code calls."
    }
  }
}
