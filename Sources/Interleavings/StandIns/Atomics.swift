extension StandIn {
  /// Whatever ordering is asked for, the explorer gives the strongest.
  public enum AtomicOrdering: Sendable {
    case relaxed, acquiring, releasing, acquiringAndReleasing, sequentiallyConsistent

    package func note() {
      if self != .sequentiallyConsistent { Run.current.unchecked.add(.weakOrdering) }
    }
  }

  public final class Atomic<Value>: Unwatched, @unchecked Sendable {
    public typealias Ordering = AtomicOrdering
    public typealias Exchange = (exchanged: Bool, original: Value)
    public typealias Change = (oldValue: Value, newValue: Value)

    private let resource = Resource()
    private let value: Watched<Value>

    public init(_ value: Value) {
      self.value = Watched(value)
    }

    public func load(ordering: AtomicOrdering) -> Value {
      ordering.note()
      Run.current.step("loads", on: resource, .look)
      return value.pointer.pointee
    }

    public func store(_ new: Value, ordering: AtomicOrdering) { change(ordering) { _ in new } }

    public func exchange(_ new: Value, ordering: AtomicOrdering) -> Value {
      change(ordering) { _ in new }.oldValue
    }

    @discardableResult
    fileprivate func change(_ ordering: Ordering, _ transform: (Value) -> Value) -> Change {
      ordering.note()
      Run.current.step("changes an atomic", on: resource)
      defer { Run.current.letOthersLook() }
      return value.change { value in
        let old = value
        value = transform(old)
        return (old, value)
      }
    }
  }

  public final class AtomicLazyReference<Instance: AnyObject>: Unwatched, @unchecked Sendable {
    private let stored = Atomic<Instance?>(nil)

    public init() {}
    public func load() -> Instance? { stored.load(ordering: .sequentiallyConsistent) }
    public func storeIfNil(_ new: Instance) -> Instance {
      stored.change(.sequentiallyConsistent) { $0 ?? new }.newValue ?? new
    }
  }
}

extension StandIn.Atomic where Value: Equatable {
  public func compareExchange(expected: Value, desired: Value, ordering: Ordering)
    -> Exchange
  {
    let old = change(ordering) { $0 == expected ? desired : $0 }.oldValue
    return (old == expected, old)
  }

  public func compareExchange(
    expected: Value, desired: Value, successOrdering: Ordering,
    failureOrdering: Ordering
  ) -> Exchange {
    failureOrdering.note()
    return compareExchange(expected: expected, desired: desired, ordering: successOrdering)
  }

  public func weakCompareExchange(expected: Value, desired: Value, ordering: Ordering)
    -> Exchange
  {
    // It may also fail without cause, which is never tried.
    Ordering.relaxed.note()
    return compareExchange(expected: expected, desired: desired, ordering: ordering)
  }

  public func weakCompareExchange(
    expected: Value, desired: Value, successOrdering: Ordering,
    failureOrdering: Ordering
  ) -> Exchange {
    weakCompareExchange(expected: expected, desired: desired, ordering: successOrdering)
  }
}

extension StandIn.Atomic where Value: FixedWidthInteger {
  @discardableResult public func add(_ operand: Value, ordering: Ordering) -> Change {
    change(ordering) { $0 + operand }
  }

  @discardableResult public func subtract(_ operand: Value, ordering: Ordering) -> Change {
    change(ordering) { $0 - operand }
  }

  @discardableResult public func wrappingAdd(_ operand: Value, ordering: Ordering) -> Change {
    change(ordering) { $0 &+ operand }
  }

  @discardableResult public func wrappingSubtract(_ operand: Value, ordering: Ordering) -> Change {
    change(ordering) { $0 &- operand }
  }

  @discardableResult public func bitwiseAnd(_ operand: Value, ordering: Ordering) -> Change {
    change(ordering) { $0 & operand }
  }

  @discardableResult public func bitwiseOr(_ operand: Value, ordering: Ordering) -> Change {
    change(ordering) { $0 | operand }
  }

  @discardableResult public func bitwiseXor(_ operand: Value, ordering: Ordering) -> Change {
    change(ordering) { $0 ^ operand }
  }

  @discardableResult public func min(_ operand: Value, ordering: Ordering) -> Change {
    change(ordering) { Swift.min($0, operand) }
  }

  @discardableResult public func max(_ operand: Value, ordering: Ordering) -> Change {
    change(ordering) { Swift.max($0, operand) }
  }
}

extension StandIn.Atomic where Value == Bool {
  @discardableResult public func logicalAnd(_ operand: Value, ordering: Ordering) -> Change {
    change(ordering) { $0 && operand }
  }

  @discardableResult public func logicalOr(_ operand: Value, ordering: Ordering) -> Change {
    change(ordering) { $0 || operand }
  }

  @discardableResult public func logicalXor(_ operand: Value, ordering: Ordering) -> Change {
    change(ordering) { $0 != operand }
  }
}
