import Foundation

extension StandIn {
  open class Thread: StandInObject, Unwatched, @unchecked Sendable {
    open var name: String?
    open var qualityOfService: QualityOfService = .default
    open var stackSize: Int = 1 << 19
    public private(set) lazy var threadDictionary = NSMutableDictionary()
    lazy var runLoop = RunLoop()
    private var block: (() -> Void)?
    private let hasStarted = Flag()
    private let hasEnded = Flag()
    private let cancellation = Flag()

    public override init() {}

    @preconcurrency public convenience init(block: @escaping @Sendable () -> Void) {
      self.init()
      self.block = block
    }

    public static var main: Thread { Run.current.world.mainThread }
    open class var isMainThread: Bool { Run.current.threadIdentity == ThreadContext.mainIdentity }
    open class var mainThread: Thread { main }
    open class var callStackSymbols: [String] { [] }
    open class var callStackReturnAddresses: [NSNumber] { [] }
    open class func isMultiThreaded() -> Bool { true }
    open class func exit() { StandIn.unsupported("Thread.exit(), which has no stand-in") }

    open class var current: Thread {
      let running = Run.current.running
      if isMainThread { return main }
      let thread = running.context.thread ?? Thread()
      running.context.thread = thread
      return thread
    }

    @preconcurrency open class func detachNewThread(_ body: @escaping @Sendable () -> Void) {
      Thread(block: body).start()
    }

    open class func sleep(forTimeInterval interval: TimeInterval) {
      sleep(until: Run.current.date + interval)
    }

    open class func sleep(until date: Date) {
      Run.current.wait(for: "time to pass", on: nil, deadline: date.deadline, isIdle: true) {
        false
      }
    }

    open var isMainThread: Bool { self === Self.main }
    open var isCancelled: Bool { cancellation.read("the thread's isCancelled") }
    open var isFinished: Bool { hasEnded.read("the thread's isFinished") }
    open var isExecuting: Bool { hasStarted.read("the thread's start") && !isFinished }

    open func main() { block?() }
    open func cancel() { cancellation.raise("cancels the thread") }

    open func start() {
      let run = Run.current
      if hasStarted.isRaised { run.trap("a thread is started twice") }
      hasStarted.raise("starts a thread")
      run.thread(name ?? run.world.name("thread")) { [self] in
        run.running.context.thread = self
        if !cancellation.isRaised || run.quietly({ !isCancelled }) { main() }
        block = nil
        run.quietly { hasEnded.raise("ends") }
      }
      run.letOthersLook()
    }
  }
}
