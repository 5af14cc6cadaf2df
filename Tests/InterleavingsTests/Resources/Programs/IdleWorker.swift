// deadlock: A worker may wait for ever once the scenario has ended, but the scenario may not.

import Foundation

func scenario() {
  let (jobs, done) = (DispatchSemaphore(value: 0), DispatchSemaphore(value: 0))
  Thread.detachNewThread {
    while true {
      jobs.wait()
      done.signal()
    }
  }
  #if FIXED
    jobs.signal()
  #endif
  done.wait()
}
