import SwiftSource

extension Outline {
  /// The class, then its superclasses, as far as they are in the files.
  func lineage(of declaration: Class) -> [Class] {
    var found = [declaration]
    while let child = found.last, !child.inheritsFromOperation, let name = child.parent {
      let unseen = classes(named: name).filter { !found.contains(where: $0.isSame) }
      guard let parent = unseen.first else { break }
      found.append(parent)
    }
    return found
  }
}

extension Outline.Class {
  var inheritsFromOperation: Bool { ["Operation", "BlockOperation"].contains(parent) }
}
