// data-race: Memory is freed while a block may still write to it.

import Foundation

func scenario() {
  nonisolated(unsafe) let count = UnsafeMutablePointer<Int>.allocate(capacity: 1)
  count.initialize(to: 0)
  let group = DispatchGroup()
  DispatchQueue.global().async(group: group) { count.pointee += 1 }
  #if FIXED
    group.wait()
  #endif
  count.deallocate()
}
