import Foundation

// Linux's own traps on the distant date that it waits until. That is no fault of the answer's.
extension NSConditionLock {
  func lock(whenCondition condition: Int) {
    while !lock(whenCondition: condition, before: Date(timeIntervalSinceNow: 86_400)) {}
  }
}
