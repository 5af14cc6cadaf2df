import AsyncOperations
import Basics
import CheckKit
import XCTest

final class StormTests: XCTestCase {
  /// 100,000 operations in waves of 100, since Foundation's queue slows down with the number that
  /// are waiting. Nothing is kept alive for safety's sake.
  func testAStormOfDependenciesCancelsAndDoubleFinishesLeavesNothingBehind() {
    let (queues, ledger) = ([OperationQueue(), OperationQueue()], Ledger())
    queues[0].maxConcurrentOperationCount = 3
    var random = SeededGenerator(seed: 2026)
    for _ in 0..<1000 {
      var wave: [Drop] = []
      for _ in 0..<100 {
        let drop = Drop(style: Int.random(in: 0..<4, using: &random), ledger: ledger)
        for _ in 0..<Int.random(in: 0...2, using: &random) {
          if let earlier = wave.suffix(20).randomElement(using: &random) {
            drop.addDependency(earlier)
          }
        }
        wave.append(drop)
      }
      wave.shuffle(using: &random)
      while let drop = wave.popLast() {
        queues[Int.random(in: 0...1, using: &random)].addOperation(drop)
        switch Int.random(in: 0..<12, using: &random) {
        case 0: drop.cancel()
        case 1: wave.randomElement(using: &random)?.cancel()
        case 2: DispatchQueue.global().async { drop.cancel() }
        case 3: drop.finish()
        default: break
        }
      }
      // The group empties when every operation of the wave has been freed.
      guard ledger.alive.wait(timeout: .now() + 120) == .success else {
        return XCTFail("An operation hung or leaked, after \(ledger.counts.value).")
      }
    }
    XCTAssertEqual(ledger.counts.value, ["finished once": 100_000])
  }
}

private struct Ledger {
  let alive = DispatchGroup()
  let counts = Locked<[String: Int]>([:])

  func note(_ fact: String) { counts.update { $0[fact, default: 0] += 1 } }
}

private final class Drop: ResultOperation<Int>, @unchecked Sendable {
  private let style: Int
  private let ledger: Ledger
  private let finishes = Locked(0)

  init(style: Int, ledger: Ledger) {
    (self.style, self.ledger) = (style, ledger)
    super.init()
    ledger.alive.enter()
    onFinish { self.finishes.update { $0 += self.outcome == nil ? 100 : 1 } }
    if style == 3 { completionBlock = { withExtendedLifetime(self) {} } }
  }

  deinit {
    ledger.note(finishes.value == 1 ? "finished once" : "finished \(finishes.value) times")
    ledger.alive.leave()
  }

  override func main() {
    if !isCancelled, !dependencies.allSatisfy(\.isFinished) { ledger.note("ran too soon") }
    onCancel { self.finish() }
    if style != 0 { DispatchQueue.global().async { self.finish(with: .success(1)) } }
    if style != 1 { finish(with: .success(2)) }
  }
}
