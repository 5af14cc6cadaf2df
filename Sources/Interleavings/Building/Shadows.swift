/// The source of the module that an explorer program imports into every file.
///
/// A module's names hide those of the modules that it re-exports, and are in turn hidden by the
/// program's own. So `NSLock` becomes a stand-in, yet a user may still declare a `Mutex` or `Task`.
enum Shadows {
  static let module: String = "InterleavingsShadows"

  /// Begins the warning that the compiler gives wherever something without a stand-in is used.
  static let mark: String = "no stand-in for "

  private static let fromFoundation: [String] = [
    "Operation", "BlockOperation", "OperationQueue", "NSLocking", "NSLock", "NSRecursiveLock",
    "Thread",
  ]
  private static let fromDispatch: [String] = [
    "DispatchQueue", "DispatchSemaphore", "DispatchGroup", "DispatchWorkItem",
  ]

  /// Ways to order threads that the explorer can't see. Code that relies on them would look racy.
  private static let unsupported: [String] =
    [
      "Foundation.NSCondition", "Foundation.NSConditionLock", "Foundation.RunLoop",
      "Foundation.Timer", "Dispatch.DispatchSource", "Foundation.pthread_t",
      "Foundation.pthread_mutex_t", "Foundation.pthread_rwlock_t", "Foundation.pthread_cond_t",
      "Foundation.sem_t", "_Concurrency.Task", "_Concurrency.MainActor",
    ] + Platform.unsupportedLocks

  static var source: String {
    """
    @_exported import Foundation
    @_exported import Interleavings

    \(aliases(fromFoundation + fromDispatch + ["Mutex"]))
    public typealias OSAllocatedUnfairLock = StandIn.Mutex
    \(unsupported.map(warning).joined(separator: "\n"))

    #if canImport(Synchronization)
      @_exported import Synchronization
      @available(macOS 15, *) \(warning(for: "Synchronization.Atomic"))
      @available(macOS 15, *) \(warning(for: "Synchronization.AtomicLazyReference"))
    #endif

    \(traps)
    @discardableResult public func sleep(_ time: UInt32) -> UInt32 { UInt32(usleep(time)) }
    @discardableResult public func usleep(_: UInt32) -> Int32 {
      Thread.sleep(forTimeInterval: 0, file: "")
      return 0
    }
    """
  }

  /// What only the program's own module can hide. A type hides a module of the same name, which
  /// catches `Foundation.NSLock`.
  static var local: String {
    let plain = ["Date", "Data", "URL", "UUID", "Progress", "TimeInterval", "NSObject", "NSError"]
    return """
      \(plain.map { "typealias _Real\($0) = \($0)" }.joined(separator: "\n"))
      enum Foundation {
      \(aliases(fromFoundation + fromDispatch))
      \(plain.map { "typealias \($0) = _Real\($0)" }.joined(separator: "\n"))
      }
      enum Dispatch { \(aliases(fromDispatch)) }
      enum Synchronization { \(aliases(["Mutex"])) }
      enum Glibc {}
      enum Darwin {}
      // The real one would ask about real queues, and trap.
      func dispatchPrecondition(condition: @autoclosure () -> DispatchPredicate) {}
      extension DispatchPredicate {
      \(["onQueue", "onQueueAsBarrier", "notOnQueue"].map(predicate).joined(separator: "\n"))
      }
      """
  }

  /// A file that imported the real types itself would find every name ambiguous.
  static func removingRivalImports(from text: String) -> String {
    let modules = "Foundation|Dispatch|Synchronization|Glibc|Darwin"
    return text.replacingOccurrences(
      of: #"(?m)^[\h\uFEFF]*(@?\w+\h+)*import\h+(\w+\h+)?(\#(modules))\b[\w.]*;?"#, with: "",
      options: .regularExpression)
  }

  private static func aliases(_ names: [String]) -> String {
    names.map { "public typealias \($0) = StandIn.\($0)" }.joined(separator: "\n")
  }

  private static func predicate(_ name: String) -> String {
    "@_disfavoredOverload static func \(name)(_: StandIn.DispatchQueue) -> Self { fatalError() }"
  }

  private static func warning(for type: String) -> String {
    let name = type.drop { $0 != "." }.dropFirst()
    return "@available(*, deprecated, message: \"\(mark)\(name)\") "
      + "public typealias \(name) = \(type)"
  }

  /// A trap becomes a finding with a schedule, where it would have ended the program.
  private static var traps: String {
    let rest = """
      _ message: @autoclosure () -> String = "", file: StaticString = #filePath, line: UInt = #line
      """
    let trap = "StandIn.trap(message(), file: file, line: line)"
    return """
      public func fatalError(\(rest)) -> Never { \(trap) }
      public func preconditionFailure(\(rest)) -> Never { \(trap) }
      public func assertionFailure(\(rest)) { \(trap) }
      public func precondition(_ holds: @autoclosure () -> Bool, \(rest)) { if !holds() { \(trap) } }
      public func assert(_ holds: @autoclosure () -> Bool, \(rest)) { if !holds() { \(trap) } }
      """
  }
}
