import Foundation

#if canImport(Darwin)
  import MachO
#endif

/// Everything in this module that differs between Linux and macOS.
enum Platform {
  static func addresses(of object: AnyObject) -> Range<UInt> {
    let start = Unmanaged.passUnretained(object).toOpaque()
    return UInt(bitPattern: start)..<UInt(bitPattern: start + allocationSize(start))
  }

  /// `RTLD_NEXT`, which Swift doesn't import.
  static var laterImages: UnsafeMutableRawPointer? { UnsafeMutableRawPointer(bitPattern: -1) }

  /// The C library's, which unlike Foundation's allocates nothing.
  static let backtrace: Backtrace? = libc("backtrace", as: Backtrace.self)
  typealias Backtrace = @Sendable @convention(c) (UnsafeMutableRawPointer, Int32) -> Int32

  typealias SignalHandler = @convention(c) (Int32) -> Void

  static func handle(_ signal: Int32, with handler: @escaping SignalHandler) {
    var action = sigaction()
    action.sa_flags = SA_ONSTACK
    set(handler, of: &action)
    sigaction(signal, &action, nil)
  }

  /// An address that lies further from `programImage` is a library's.
  static let programSize: UInt = 1 << 30

  /// A function that the Glibc module doesn't declare.
  private static func libc<Function>(_ name: String, as type: Function.Type) -> Function? {
    dlsym(dlopen(nil, RTLD_NOW), name).map { unsafeBitCast($0, to: type) }
  }

  #if canImport(Darwin)
    /// Where the program is loaded.
    static let programImage = UInt(bitPattern: _dyld_get_image_header(0))

    private static func set(_ handler: @escaping SignalHandler, of action: inout sigaction) {
      action.__sigaction_u.__sa_handler = handler
    }

    /// Whether the class may rely on key-value observing that the stand-ins don't imitate.
    static func usesObjectiveC(_ type: AnyClass) -> Bool {
      sequence(first: type, next: class_getSuperclass)
        .prefix { $0 != StandIn.Operation.self }
        .flatMap { [$0, object_getClass($0)] }
        .contains {
          var count: UInt32 = 0
          free(class_copyMethodList($0, &count))
          return count > 0
        }
    }

    /// No hook sees the end of such an object.
    static func isFreedByObjectiveC(_ object: UInt) -> Bool {
      let pointer = UnsafeRawPointer(bitPattern: object)
      return pointer.map(Unmanaged<AnyObject>.fromOpaque)?.takeUnretainedValue() is NSObject
    }

    static let sharedCore: Int = 0
    static func keepCurrentThread(on core: Int) {}

    private static func allocationSize(_ start: UnsafeMutableRawPointer) -> Int {
      malloc_size(start)
    }
  #else
    /// Where the program is loaded: the first word of its `link_map`.
    static let programImage: UInt = dlopen(nil, RTLD_NOW)?.load(as: UInt.self) ?? 0

    private static func set(_ handler: @escaping SignalHandler, of action: inout sigaction) {
      action.__sigaction_handler.sa_handler = handler
    }

    static func usesObjectiveC(_ type: AnyClass) -> Bool { false }
    static func isFreedByObjectiveC(_ object: UInt) -> Bool { false }

    /// Only one carrier runs at a time, and waking a thread on another core is the slowest part
    /// of a schedule. So they all stay on the core where the first was started.
    static let sharedCore = Int(
      libc("sched_getcpu", as: (@convention(c) () -> Int32).self)?() ?? -1)

    static func keepCurrentThread(on core: Int) {
      guard core >= 0 else { return }
      typealias SetAffinity = @convention(c) (Int32, Int, UnsafePointer<UInt64>) -> Int32
      let mask = Array(repeating: UInt64(0), count: core / 64) + [1 << UInt64(core % 64)]
      _ = libc("sched_setaffinity", as: SetAffinity.self)?(0, mask.count * 8, mask)
    }

    private static func allocationSize(_ start: UnsafeMutableRawPointer) -> Int {
      usableSize?(start) ?? 0
    }

    private static let usableSize: (@convention(c) (UnsafeMutableRawPointer) -> Int)? = libc(
      "malloc_usable_size", as: (@convention(c) (UnsafeMutableRawPointer) -> Int).self)
  #endif
}

#if canImport(Darwin)
  /// The superclass of the stand-ins for Foundation's classes. Not `NSObject`, whose
  /// `willChangeValue` would be preferred to the one that takes a line.
  open class StandInObject: Hashable, CustomStringConvertible {
    public init() {}
    open var description: String { "\(type(of: self))" }
    public static func == (one: StandInObject, other: StandInObject) -> Bool { one === other }
    public func hash(into hasher: inout Hasher) { hasher.combine(ObjectIdentifier(self)) }
  }
#else
  public typealias StandInObject = NSObject
#endif
