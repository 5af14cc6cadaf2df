// swift-format-ignore-file: AlwaysUseLowerCamelCase

// What the platform files use from the rest of their modules, without its behaviour.

@_exported import Basics
import Darwin

struct CourseError: Error {
  init(_ description: String, isTemporary: Bool = false) {}
}

enum Threads {
  struct Sample {
    let id: UInt64
    let wantsToRun: Bool
    let cpuTime: Double
  }
}

struct Toolchain {
  let linkFlags: [String]
  func program(_ name: String) -> String { name }
}

final class Unchecked<Value> {
  var value: Value
  init(_ value: Value) { self.value = value }
}

enum StandIn {
  class Operation {}
  static func unsupported(_ what: String) -> Never { fatalError() }

  enum CLocks {
    typealias Address = UnsafeRawPointer
    static func makeLock(_ lock: Address, isRecursive: Bool) -> Int32 { 0 }
    static func lock(_ lock: Address, toRead: Bool = false) -> Int32 { 0 }
    static func tryLock(_ lock: Address, toRead: Bool = false) -> Int32 { 0 }
    static func unlock(_ lock: Address) -> Int32 { 0 }
    static func wait(_ condition: Address, releasing: Address, until: timespec? = nil) -> Int32 {
      0
    }
    static func wake(_ condition: Address, all: Bool) -> Int32 { 0 }
    static func startThread(_ body: @escaping () -> UnsafeMutableRawPointer?) -> UInt { 0 }
    static var currentThread: UInt { 0 }
    static func join(_ thread: UInt) -> UnsafeMutableRawPointer? { nil }
  }
}

// On a Mac, Swift sees Objective-C's `Class` as `AnyClass`. Here it would see a pointer.
func class_getSuperclass(_ type: AnyClass?) -> AnyClass? { nil }
func object_getClass(_ object: Any?) -> AnyClass? { nil }
func class_copyMethodList(_ type: AnyClass?, _ count: UnsafeMutablePointer<UInt32>?)
  -> UnsafeMutablePointer<OpaquePointer>?
{ nil }
