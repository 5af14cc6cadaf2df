import Foundation

extension SharedPrograms {
  static let threads: [Program] = [
    (
      "A condition's wait lets go of the lock, and can run out", ["set woken"],
      { shared in
        let condition = NSCondition()
        condition.lock()
        let limit = Date() + 0.001
        while condition.wait(until: limit) {}
        Thread.detachNewThread {
          condition.withLock {
            shared.add("set ")
            condition.broadcast()
          }
        }
        while !shared.lock.withLock({ shared.log.contains("set") }) { condition.wait() }
        condition.unlock()
        shared.add("woken")
      }
    ),
    (
      "A condition lock waits for its number", ["false 1 2 3"],
      { shared in
        let lock = NSConditionLock(condition: 1)
        shared.add("\(lock.tryLock(whenCondition: 2)) ")
        let stage: @Sendable (Int) -> Void = { number in
          // On Linux, the real one traps if it has to wait with no limit.
          while !lock.lock(whenCondition: number, before: Date() + 60) {}
          shared.add("\(number) ")
          lock.unlock(withCondition: number + 1)
        }
        shared.concurrently({ stage(2) }, { stage(1) })
        shared.add("\(lock.condition)")
      }
    ),
    (
      "Readers share a lock, and a recursive mutex counts", ["true false true true"],
      { shared in
        var lock = pthread_rwlock_t()
        pthread_rwlock_init(&lock, nil)
        pthread_rwlock_rdlock(&lock)
        shared.add(
          "\(pthread_rwlock_tryrdlock(&lock) == 0) \(pthread_rwlock_trywrlock(&lock) == 0) ")
        for _ in 1...2 { pthread_rwlock_unlock(&lock) }
        var attributes = pthread_mutexattr_t()
        var mutex = pthread_mutex_t()
        pthread_mutexattr_init(&attributes)
        pthread_mutexattr_settype(&attributes, Int32(PTHREAD_MUTEX_RECURSIVE))
        pthread_mutex_init(&mutex, &attributes)
        shared.add("\(pthread_mutex_trylock(&mutex) == 0) \(pthread_mutex_trylock(&mutex) == 0)")
        for _ in 1...2 { pthread_mutex_unlock(&mutex) }
      }
    ),
    (
      "A thread knows that it is cancelled", ["false true"],
      { shared in
        let started = DispatchSemaphore(value: 0)
        let thread = Thread {
          shared.add("\(Thread.isMainThread) ")
          started.signal()
          while !Thread.current.isCancelled { usleep(100) }
          shared.done.leave()
        }
        shared.done.enter()
        thread.start()
        started.wait()
        thread.cancel()
        shared.done.wait()
        shared.add("\(thread.isCancelled)")
      }
    ),
    (
      "A suspended queue keeps its blocks, and a target orders two queues", ["0 a b", "0 b a"],
      { shared in
        let target = DispatchQueue(label: "target")
        let queues = ["a", "b"].map { DispatchQueue(label: $0, target: target) }
        target.suspend()
        for queue in queues {
          queue.async(group: shared.done) {
            dispatchPrecondition(condition: .onQueue(target))
            for text in [" ", queue.label] { shared.add(text) }
          }
        }
        shared.add("0")
        target.resume()
        shared.done.wait()
      }
    ),
    (
      "Delays on one queue keep the order of their deadlines", ["short long true"],
      { shared in
        let queue = DispatchQueue(label: "serial")
        let start = DispatchTime.now()
        shared.done.enter()
        queue.asyncAfter(deadline: start + 0.001) { shared.add("short ") }
        queue.asyncAfter(deadline: start + 0.02) {
          shared.add("long ")
          shared.done.leave()
        }
        shared.done.wait()
        shared.add("\(DispatchTime.now() >= start + 0.02)")
      }
    ),
    (
      "A timer source repeats until it is cancelled, and then says so", ["tick tick cancelled"],
      { shared in
        let timer = DispatchSource.makeTimerSource(queue: DispatchQueue(label: "serial"))
        timer.setEventHandler {
          shared.add("tick ")
          if shared.lock.withLock({ shared.log.count }) > 5 { timer.cancel() }
        }
        timer.setCancelHandler {
          shared.add("cancelled")
          shared.done.leave()
        }
        shared.done.enter()
        timer.schedule(deadline: .now(), repeating: .milliseconds(1))
        timer.resume()
        shared.done.wait()
      }
    ),
    (
      "A timer fires only while its run loop runs", ["slept fired false"],
      { shared in
        shared.concurrently({
          let timer = Timer.scheduledTimer(withTimeInterval: 0, repeats: false) { _ in
            shared.add("fired ")
          }
          usleep(1_000)
          shared.add("slept ")
          while timer.isValid { _ = RunLoop.current.run(mode: .default, before: Date() + 0.01) }
          shared.add("\(timer.isValid)")
        })
      }
    ),
  ]

  static let operations: [Program] = [
    (
      "A queue of width 1 goes by priority, and then by order", ["3 cab 0"],
      { shared in
        let queue = OperationQueue()
        queue.maxConcurrentOperationCount = 1
        queue.isSuspended = true
        let operations = ["a", "b", "c"].map { name in BlockOperation { shared.add(name) } }
        operations[2].queuePriority = .high
        queue.addOperations(operations, waitUntilFinished: false)
        shared.add("\(queue.operations.count) ")
        queue.isSuspended = false
        for operation in operations { operation.waitUntilFinished() }
        shared.add(" \(operations.count { !$0.isFinished })")
      }
    ),
    (
      "A barrier comes between what was added before and after it", ["ab|c", "ba|c"],
      { shared in
        let queue = OperationQueue()
        for name in ["a", "b"] { queue.addOperation { shared.add(name) } }
        queue.addBarrierBlock { shared.add("|") }
        queue.addOperations([BlockOperation { shared.add("c") }], waitUntilFinished: true)
      }
    ),
    (
      "A cancelled dependency completes, and its dependent runs", ["cd", "dc"],
      { shared in
        let first = BlockOperation { shared.add("never") }
        let second = BlockOperation { shared.add(OperationQueue.current == nil ? "?" : "d") }
        shared.done.enter()
        first.completionBlock = {
          shared.add("c")
          shared.done.leave()
        }
        second.addDependency(first)
        first.cancel()
        OperationQueue().addOperations([first, second], waitUntilFinished: true)
        shared.done.wait()
      }
    ),
  ]
}
