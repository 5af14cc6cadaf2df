// trap: One checker among 99 setters sees one of two stores without the other.

import Foundation
import Synchronization

private final class Pair: Sendable {
  let first = Atomic(0)
  let second = Atomic(0)

  func set() {
    first.store(1, ordering: .sequentiallyConsistent)
    second.store(-1, ordering: .sequentiallyConsistent)
  }

  func check() {
    let late = second.load(ordering: .sequentiallyConsistent)
    let early = first.load(ordering: .sequentiallyConsistent)
    #if FIXED
      precondition(late == 0 || early == 1)
    #else
      precondition(early + late == 0)
    #endif
  }
}

func scenario() {
  let (pair, group) = (Pair(), DispatchGroup())
  for _ in 1...99 { DispatchQueue.global().async(group: group) { pair.set() } }
  DispatchQueue.global().async(group: group) { pair.check() }
  group.wait()
}
