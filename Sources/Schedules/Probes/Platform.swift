import Basics
import Foundation

#if canImport(Darwin)
  enum Platform {
    static var currentThread: UInt64 { UInt64(pthread_mach_thread_np(pthread_self())) }

    /// The kernel starts Dispatch's threads, so for a moment work can be due with no thread awake.
    static let wakeDelay: TimeInterval = 0.02

    static func threads() -> [Threads.Sample] {
      let task = task_self_trap()
      var list: thread_act_array_t?
      var count: mach_msg_type_number_t = 0
      guard task_threads(task, &list, &count) == KERN_SUCCESS, let list else { return [] }
      defer {
        let size = vm_size_t(Int(count) * MemoryLayout<thread_t>.stride)
        vm_deallocate(task, vm_address_t(UInt(bitPattern: list)), size)
      }
      return (0..<Int(count)).compactMap { index in
        defer { mach_port_deallocate(task, list[index]) }
        return sample(list[index])
      }
    }

    private static func sample(_ thread: thread_t) -> Threads.Sample? {
      var info = thread_basic_info()
      let words = MemoryLayout<thread_basic_info>.size / MemoryLayout<integer_t>.size
      var count = mach_msg_type_number_t(words)
      let status = withUnsafeMutablePointer(to: &info) {
        $0.withMemoryRebound(to: integer_t.self, capacity: words) {
          thread_info(thread, thread_flavor_t(THREAD_BASIC_INFO), $0, &count)
        }
      }
      guard status == KERN_SUCCESS else { return nil }
      let seconds = Double(info.user_time.seconds + info.system_time.seconds)
      let microseconds = Double(info.user_time.microseconds + info.system_time.microseconds)
      return Threads.Sample(
        id: UInt64(thread), wantsToRun: info.run_state != TH_STATE_WAITING,
        cpuTime: seconds + microseconds / 1e6)
    }

    /// Returns what must be kept alive for the observation to last.
    static func observeFinish(
      of operation: Operation, _ handler: @escaping @Sendable () -> Void
    ) -> any Sendable {
      let observer = Observer(operation, handler)
      // Hand-written notifications say "isFinished", and a key path becomes "finished".
      for key in ["isFinished", "finished"] {
        operation.addObserver(observer, forKeyPath: key, options: [], context: nil)
      }
      return observer
    }

    private final class Observer: NSObject, Sendable {
      private let operation: Operation
      private let handler: Locked<(@Sendable () -> Void)?>

      init(_ operation: Operation, _ handler: @escaping @Sendable () -> Void) {
        self.operation = operation
        self.handler = Locked(handler)
      }

      override func observeValue(
        forKeyPath: String?, of: Any?, change: [NSKeyValueChangeKey: Any]?,
        context: UnsafeMutableRawPointer?
      ) {
        if operation.isFinished { handler.update { $0.take() }?() }
      }
    }
  }
#else
  enum Platform {
    static var currentThread: UInt64 {
      let link = (try? FileManager.default.destinationOfSymbolicLink(atPath: "/proc/thread-self"))
      return link?.split(separator: "/").last.flatMap { UInt64($0) } ?? 0
    }

    /// Whoever hands over work wakes a thread for it before going to sleep.
    static let wakeDelay: TimeInterval = 0

    static func threads() -> [Threads.Sample] {
      let names = (try? FileManager.default.contentsOfDirectory(atPath: "/proc/self/task")) ?? []
      return names.compactMap { name in
        // The fields after the thread's name, which may itself hold spaces and brackets.
        let folder = "/proc/self/task/\(name)"
        let status = kernelText("\(folder)/stat").utf8.split(separator: UInt8(ascii: ")")).last
        let fields = status?.split(separator: 32, maxSplits: 13).map { String(Substring($0)) }
        guard let id = UInt64(name), let fields, fields.count > 12 else { return nil }
        let nanoseconds = Double(kernelText("\(folder)/schedstat").prefix { $0 != " " })
        let hundredths: Double = fields[11...12].compactMap(Double.init).reduce(0, +)
        let seconds: Double = nanoseconds.map { $0 / 1e9 } ?? hundredths / 100
        return Threads.Sample(id: id, wantsToRun: fields[0] != "S", cpuTime: seconds)
      }
    }

    /// Returns what must be kept alive for the observation to last.
    static func observeFinish(
      of operation: Operation, _ handler: @escaping @Sendable () -> Void
    ) -> any Sendable {
      let dependent = Dependent(handler)
      dependent.addDependency(operation)
      return dependent
    }

    /// Linux has no KVO, but it asks each dependent `isReady` from inside the notification.
    private final class Dependent: Operation, @unchecked Sendable {
      private let handler: @Sendable () -> Void

      init(_ handler: @escaping @Sendable () -> Void) {
        self.handler = handler
        super.init()
      }

      override var isReady: Bool {
        guard super.isReady else { return false }
        handler()
        return true
      }
    }
  }
#endif
