extension StandIn {
  /// Only a queue and a source do anything with these calls.
  public class DispatchObject: ComparedByIdentity, Unwatched, @unchecked Sendable {
    public func activate() {}
    public func suspend() {}
    public func resume() {}
    public func setTarget(queue: DispatchQueue?) {}
  }
}
