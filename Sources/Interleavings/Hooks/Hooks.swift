import Foundation

/// The places at which Swift's runtime and the system call the explorer.
///
/// An explored program is linked so that some of its calls into the runtime arrive here.
public enum Hooks {
  public typealias Initialiser = @convention(c) (UnsafeRawPointer?) -> Void

  nonisolated(unsafe) private(set) static var isInstalled: Bool = false
  /// Nil unless a run is being recorded.
  nonisolated(unsafe) static var values: ValueWatch?
  nonisolated(unsafe) private static var initialised: [UnsafeMutablePointer<Int>] = []

  /// Takes over tasks and traps, for the whole process.
  static func install() {
    isInstalled = true
    StandIn.Tasks.takeOver()
    Traps.install()
  }

  /// Unoptimised Swift calls `swift_beginAccess` before it touches a variable that others can reach.
  /// - Parameter scratch: Tells this access from others, until it ends.
  public static func beginAccess(_ address: UInt, scratch: UInt, flags: UInt) {
    guard let run = Run.ofThisThread else { return }
    LoopCounter.access()
    let isWrite = flags & 1 == 1
    run.races.access(.init(address: address), isWrite: isWrite, in: run)
    // Only an access that is tracked has an end.
    if isWrite, flags & 0x20 != 0 { values?.openWrites[scratch] = address }
  }

  public static func endAccess(scratch: UInt) { values?.openWrites[scratch] = nil }

  /// - Parameter file: Begins with the name of the user's module.
  package static func show(_ value: Any, named name: String?, in file: StaticString) {
    guard let values, type(of: value) is AnyClass else { return }
    values.add(value as AnyObject, named: name, from: String("\(file)".prefix { $0 != "/" }))
  }

  /// The shadows of the unsafe pointers call this.
  /// - Parameter field: Tells the members of one struct apart. It is 0 for the whole value.
  package static func access(
    _ pointer: UnsafeRawPointer, field: Int = 0, isWrite: Bool, size: Int = 0
  ) {
    guard let run = Run.ofThisThread else { return }
    let address = UInt(bitPattern: pointer)
    if field != 0 { run.running.context.lastField = (address..<address + UInt(size), field) }
    run.races.access(
      RaceDetector.Location(address: address, field: field), isWrite: isWrite, in: run)
  }

  /// Stands in for `swift_once`, which initialises a static, so that each run can do so afresh.
  public static func once(
    _ token: UnsafeMutablePointer<Int>, _ initialise: Initialiser, _ context: UnsafeRawPointer?
  ) {
    let run = Run.ofThisThread
    if token.pointee == 1 { run?.wait(for: "a static", on: nil) { token.pointee != 1 } }
    guard token.pointee == 0 else { return }
    token.pointee = 1
    initialised.append(token)
    let thread = run?.running
    thread?.context.initialisers += 1
    initialise(context)
    thread?.context.initialisers -= 1
    token.pointee = -1
  }

  static func resetStatics() {
    for token in initialised { token.pointee = 0 }
    initialised = []
    Traps.reset()
    LoopCounter.beginRun()
  }

  /// Where in the program the callers of this thread are.
  static func callers() -> [UInt] {
    guard isInstalled else { return [] }
    // A return address lies just after its call, which may be on the next line.
    let origin = Platform.programImage + 1
    let offsets = Thread.callStackReturnAddresses.prefix(40).map { $0.uintValue &- origin }
    var own = offsets.filter { $0 < Platform.programSize }
    if Traps.isAtTrapInstruction, !own.isEmpty { own[0] += 1 }
    return own
  }
}
