import Foundation

extension Hooks {
  /// Functions of the runtime that the program's own calls no longer reach. All that they take and
  /// return is words.
  package struct Runtime: Sendable {
    package typealias Function = @Sendable @convention(c) (UInt, UInt, UInt) -> UInt

    package let weakInit: Function = find("swift_weakInit")
    package let weakAssign: Function = find("swift_weakAssign")
    package let weakLoad: Function = find("swift_weakLoadStrong")
    package let unownedRetain: Function = find("swift_unownedRetain")
    package let unownedLoad: Function = find("swift_unownedRetainStrong")
    package let deallocate: Function = find("swift_deallocClassInstance")

    private static func find(_ name: String) -> Function {
      unsafeBitCast(dlsym(Platform.laterImages, name), to: Function.self)
    }
  }

  package static let runtime = Runtime()

  package static func refersWeakly(to object: UInt) {
    guard object != 0, let world = Run.ofThisThread?.world else { return }
    if world.weaklyHeld[object] == nil { world.weaklyHeld[object] = [] }
  }

  /// Whether a weak or unowned reference still has its object may depend on the schedule.
  package static func followWeakReference(_ load: () -> UInt) -> UInt {
    guard let run = Run.ofThisThread, run.running.context.initialisers == 0 else { return load() }
    run.quietly { run.step("follows a weak reference", on: run.world.lifetimes, .look) }
    if run.rules.narration == .lines { run.record("follows a weak reference") }
    let object = load()
    run.world.weaklyHeld[object]?.insert(run.running.index)
    return object
  }

  package static func frees(_ object: UInt) {
    guard let run = Run.ofThisThread else { return }
    if !run.world.actors.isEmpty { run.world.actors[object] = nil }
    guard let followers = run.world.weaklyHeld.removeValue(forKey: object) else { return }
    // Its own reference may have kept the object alive. Then the release that would have freed it
    // in another order has gone unseen.
    if followers.contains(run.running.index) { run.scheduler.trace.hasGaps = true }
    run.scheduler.use(run.world.lifetimes, .change)
    run.record("frees an object")
  }
}
