/// Types with the names and the behaviour of Foundation's, which let the explorer choose the order
/// of events. They work only inside a ``Scenario``.
///
/// Code uses them without being changed once a type alias hides the real type:
///
/// ```swift
/// typealias NSLock = StandIn.NSLock
/// ```
///
/// The `file` and `line` parameters give a step its place in a program that has no line tables.
public enum StandIn {
  /// Ends the run as a trap would, in a scenario that shares its process with other code.
  public static func trap(_ message: String, file: StaticString, line: UInt) -> Never {
    Run.current.trap(message, at: Caller(file, line))
  }

  /// Ends the exploration, because something has been called that has no stand-in.
  public static func unsupported(_ what: String) -> Never {
    Run.current.unsupported(what)
  }

  /// Ends the run as a failed assertion of XCTest or Swift Testing.
  package static func failAssertion(_ message: String) -> Never {
    Run.current.record("fails an assertion")
    Run.current.fail(.failedAssertion, .other(message))
  }

  /// Ends the exploration at a stop that a tool has put in the source.
  public static func stop(_ number: Int) -> Never {
    Run.current.giveUp(.stop(number), callers: Hooks.callers())
  }

  package static func startThread(_ name: String, _ body: @escaping () -> Void) {
    Run.current.thread(name, body)
  }
}

/// A stand-in whose real type is an `NSObject`, and so is equal only to itself.
public protocol ComparedByIdentity: AnyObject, Hashable {}

extension ComparedByIdentity {
  public static func == (one: Self, other: Self) -> Bool { one === other }
  public func hash(into hasher: inout Hasher) { hasher.combine(ObjectIdentifier(self)) }
}

/// A Boolean that the real type keeps under a lock of its own.
final class Flag {
  let resource = Resource()
  private(set) var isRaised: Bool = false

  func read(_ name: String) -> Bool {
    Run.current.step("\(name) is \(isRaised)", on: resource, .look)
    return isRaised
  }

  func raise(_ text: String) {
    Run.current.pause(Wait(resource: resource))
    raiseNow(text)
  }

  /// Within the current step.
  func raiseNow(_ text: String) {
    let run = Run.current
    run.scheduler.use(resource, .change)
    run.record(text)
    if !isRaised { run.progress() }
    isRaised = true
  }
}

/// Storage whose changes count as progress, though the explorer sees no access to it.
final class Watched<Value: ~Copyable> {
  let pointer = UnsafeMutablePointer<Value>.allocate(capacity: 1)

  init(_ value: consuming Value) {
    pointer.initialize(to: value)
  }

  deinit {
    pointer.deinitialize(count: 1)
    pointer.deallocate()
  }

  func change<Result: ~Copyable, Failure>(_ body: (inout Value) throws(Failure) -> Result)
    throws(Failure) -> Result
  {
    let bytes = UnsafeRawBufferPointer(start: pointer, count: MemoryLayout<Value>.size)
    let before = Array(bytes)
    defer { if !before.elementsEqual(bytes) { Run.current.progress() } }
    return try body(&pointer.pointee)
  }
}
