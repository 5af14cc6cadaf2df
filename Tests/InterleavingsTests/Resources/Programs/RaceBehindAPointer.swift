// data-race 'hits': Two threads add to one field behind a pointer. Two fields don't race.

import Foundation

private struct Tally {
  var hits: Int = 0
  var misses: Int = 0
}

func scenario() {
  nonisolated(unsafe) let tally = UnsafeMutablePointer<Tally>.allocate(capacity: 1)
  tally.initialize(to: Tally())
  DispatchQueue.concurrentPerform(iterations: 2) { worker in
    #if FIXED
      if worker == 0 { tally.pointee.hits += 1 } else { tally.pointee.misses += 1 }
    #else
      tally.pointee.hits += worker
    #endif
  }
  tally.deallocate()
}
