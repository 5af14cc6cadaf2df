// deadlock: Three threads each hold one semaphore, and wait for the next.

import Foundation

func scenario() {
  let tools = (0..<3).map { _ in DispatchSemaphore(value: 1) }
  DispatchQueue.concurrentPerform(iterations: 3) { worker in
    #if FIXED
      let needed = [worker, (worker + 1) % 3].sorted()
    #else
      let needed = [worker, (worker + 1) % 3]
    #endif
    for index in needed { tools[index].wait() }
    for index in needed { tools[index].signal() }
  }
}
