// Swift checks no access through a pointer, so these tell the explorer of each one. They are a
// module of their own, which only the user's files import.

import Interleavings

@inline(__always) private func reading<Value>(_ pointer: UnsafePointer<Value>, field: Int = 0)
  -> UnsafePointer<Value>
{
  Hooks.access(pointer, field: field, isWrite: false, size: MemoryLayout<Value>.size)
  return pointer
}

@discardableResult @inline(__always)
private func writing<Value>(_ pointer: UnsafeMutablePointer<Value>, field: Int = 0)
  -> UnsafeMutablePointer<Value>
{
  Hooks.access(pointer, field: field, isWrite: true, size: MemoryLayout<Value>.size)
  return pointer
}

private func element<Pointer: Strideable>(_ index: Int, from base: Pointer?, count: Int) -> Pointer
where Pointer.Stride == Int {
  guard let base, (0..<count).contains(index) else { fatalError("Index out of range") }
  return base.advanced(by: index)
}

extension UnsafePointer {
  public var pointee: Pointee { unsafeAddress { reading(self) } }
  public subscript(index: Int) -> Pointee { unsafeAddress { reading(self + index) } }

  /// Exploring turns `.pointee.count` into `[exploredField: 1].count`.
  public subscript(exploredField field: Int) -> Pointee {
    unsafeAddress { reading(self, field: field) }
  }
}

extension UnsafeMutablePointer {
  public var pointee: Pointee {
    unsafeAddress { reading(self) }
    nonmutating unsafeMutableAddress { writing(self) }
  }

  public subscript(index: Int) -> Pointee {
    unsafeAddress { reading(self + index) }
    nonmutating unsafeMutableAddress { writing(self + index) }
  }

  public subscript(exploredField field: Int) -> Pointee {
    unsafeAddress { reading(self, field: field) }
    nonmutating unsafeMutableAddress { writing(self, field: field) }
  }

  public func initialize(to value: Pointee) { writing(self).initialize(repeating: value, count: 1) }

  public func deallocate() { UnsafeMutableRawPointer(writing(self)).deallocate() }

  public func move() -> Pointee {
    let value = self[0]
    writing(self).deinitialize(count: 1)
    return value
  }
}

/// Nothing is seen of what can't be copied.
extension UnsafeMutablePointer where Pointee: ~Copyable {
  @_disfavoredOverload public subscript(exploredField field: Int) -> Pointee {
    unsafeAddress { UnsafePointer(self) }
    nonmutating unsafeMutableAddress { self }
  }
}

extension UnsafeBufferPointer {
  public subscript(index: Int) -> Element {
    unsafeAddress { reading(element(index, from: baseAddress, count: count)) }
  }
}

extension UnsafeMutableBufferPointer {
  public func deallocate() { baseAddress?.deallocate() }

  public subscript(index: Int) -> Element {
    unsafeAddress { reading(UnsafePointer(element(index, from: baseAddress, count: count))) }
    nonmutating unsafeMutableAddress { writing(element(index, from: baseAddress, count: count)) }
  }
}
