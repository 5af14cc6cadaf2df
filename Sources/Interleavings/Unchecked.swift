/// A value that crosses threads. Only one of them runs at a time, which the compiler can't know.
final class Unchecked<Value>: @unchecked Sendable {
  var value: Value

  init(_ value: Value) {
    self.value = value
  }
}
