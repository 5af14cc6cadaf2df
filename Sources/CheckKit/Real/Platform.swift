import Basics
import Foundation

enum Platform {
  /// The command line of the process that started this one.
  static var parentArguments: [Substring] {
    #if canImport(Darwin)
      var name: [Int32] = [CTL_KERN, KERN_PROCARGS2, getppid()]
      var size = 0
      guard sysctl(&name, 3, nil, &size, nil, 0) == 0 else { return [] }
      var bytes = [UInt8](repeating: 0, count: size)
      guard sysctl(&name, 3, &bytes, &size, nil, 0) == 0, size > 4 else { return [] }
      // The number of arguments, the program's path, the arguments, and then the environment.
      let count = Int(bytes.withUnsafeBytes { $0.loadUnaligned(as: Int32.self) })
      let words = String(decoding: bytes[4..<size], as: UTF8.self).split(separator: "\0")
      return Array(words.dropFirst().prefix(count))
    #else
      return kernelText("/proc/\(getppid())/cmdline").split(separator: "\0")
    #endif
  }

  static var isBeingDebugged: Bool {
    #if canImport(Darwin)
      var name: [Int32] = [CTL_KERN, KERN_PROC, KERN_PROC_PID, getpid()]
      var info = kinfo_proc()
      var size = MemoryLayout<kinfo_proc>.size
      return sysctl(&name, 4, &info, &size, nil, 0) == 0 && info.kp_proc.p_flag & P_TRACED != 0
    #else
      return kernelText("/proc/self/status").matches(#"TracerPid:\s*[1-9]"#)
    #endif
  }

  /// The folder with the compiler that has built this program.
  static var ownTools: String {
    #if canImport(Darwin)
      return "/usr/bin"
    #else
      let maps = kernelText("/proc/self/maps")
      let prefix = maps.capture(#"(?m) (/.+)/lib/swift/linux/libswiftCore\.so$"#)
      return "\(prefix ?? "/usr")/bin"
    #endif
  }
}
