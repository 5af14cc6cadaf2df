import Foundation

#if !canImport(Darwin)
  /// What a file in /proc or /sys says now. Foundation goes by a file's size, and these have none.
  package func kernelText(_ path: String) -> String {
    let descriptor = open(path, O_RDONLY | O_CLOEXEC)
    guard descriptor >= 0 else { return "" }
    defer { close(descriptor) }
    return withUnsafeTemporaryAllocation(of: UInt8.self, capacity: 65_536) { buffer in
      let count = read(descriptor, buffer.baseAddress, buffer.count)
      return String(
        decoding: UnsafeBufferPointer(rebasing: buffer[..<max(0, count)]), as: UTF8.self)
    }
  }
#endif

/// Starts a thread that nobody joins, and returns false if the system refuses one. Foundation's
/// `Thread` would say nothing, and can't be ended from the middle of its work.
package func startSystemThread(stackSize: Int = 1 << 21, _ body: @escaping @Sendable () -> Void)
  -> Bool
{
  var attributes = pthread_attr_t()
  pthread_attr_init(&attributes)
  defer { pthread_attr_destroy(&attributes) }
  pthread_attr_setdetachstate(&attributes, Int32(PTHREAD_CREATE_DETACHED))
  pthread_attr_setstacksize(&attributes, stackSize)
  #if canImport(Darwin)
    var thread: pthread_t?
  #else
    var thread = pthread_t()
  #endif
  let box = Unmanaged.passRetained(Locked(body))
  guard pthread_create(&thread, &attributes, { runThread($0) }, box.toOpaque()) == 0 else {
    box.release()
    return false
  }
  return true
}

private func runThread(_ box: UnsafeMutableRawPointer?) -> UnsafeMutableRawPointer? {
  box.map { Unmanaged<Locked<@Sendable () -> Void>>.fromOpaque($0) }?.takeRetainedValue().value()
  return nil
}
