/// Whether a closure of the main actor traps if an older library calls it on another thread.
#if os(Linux) && compiler(<6.1)
  public let compilerChecksClosures: Bool = false
#else
  public let compilerChecksClosures: Bool = true
#endif
