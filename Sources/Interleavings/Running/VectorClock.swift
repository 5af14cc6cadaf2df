/// For each thread, the latest of its moments that is known to lie in the past.
struct VectorClock {
  private var times: [Int] = []

  subscript(thread: Int) -> Int {
    get { thread < times.count ? times[thread] : 0 }
    set {
      if thread >= times.count { times += repeatElement(0, count: thread + 1 - times.count) }
      times[thread] = newValue
    }
  }

  mutating func tick(_ thread: Int) { self[thread] += 1 }

  mutating func merge(_ other: VectorClock) {
    guard !times.isEmpty else {
      times = other.times
      return
    }
    for thread in other.times.indices.reversed() where other.times[thread] > self[thread] {
      self[thread] = other.times[thread]
    }
  }
}
