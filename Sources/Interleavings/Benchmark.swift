import Foundation

extension Explorer {
  /// Explores three threads that each take one lock twice, under all 90 orders in which they can
  /// do so, again and again until it has tried at least `schedules`.
  public static func schedulesPerSecond(over schedules: Int = 10_000) -> Double {
    let scenario = Scenario("Three threads lock twice") { run in
      let lock = StandIn.NSLock()
      for name in ["A", "B", "C"] {
        run.thread(name) { for _ in 1...2 { lock.withLock {} } }
      }
    }
    var tried = 0
    let start = DispatchTime.now().uptimeNanoseconds
    while tried < schedules { tried += Explorer(preemptions: .max).explore([scenario]).schedules }
    return Double(tried) * 1e9 / Double(DispatchTime.now().uptimeNanoseconds - start)
  }
}
