/// A class to examine: how to make one, and how its work says that it has ended.
///
/// The operation must call ``Subject/work()`` where a subclass would start its work.
public struct Subject {
  let make: () -> StandIn.Operation
  let finish: (StandIn.Operation) -> Void
  let read: (StandIn.Operation) -> Void
  let exemptions: Set<Fault>

  /// - Parameters:
  ///   - read: Uses any further property that must be safe to read from any thread.
  ///   - exemptions: Faults that the class may have. Scenarios that provoke them are left out.
  public init<Examined: StandIn.Operation>(
    make: @escaping () -> Examined, finish: @escaping (Examined) -> Void,
    read: @escaping (Examined) -> Void = { _ in }, exemptFrom exemptions: Set<Fault> = []
  ) {
    self.exemptions = exemptions
    self.make = make
    self.finish = { finish(unsafeDowncast($0, to: Examined.self)) }
    self.read = { read(unsafeDowncast($0, to: Examined.self)) }
  }

  /// Does whatever the current scenario wants of the work.
  ///
  /// - Parameter completion: Ends the work in place of `finish`, for work that is handed one.
  public static func work(completion: (() -> Void)? = nil) {
    OperationDriver.current?.completion = completion
    OperationDriver.current?.beginWork()
  }
}
