/// A thread, a block on a queue, or a task: something that takes steps, one after another.
final class VirtualThread {
  /// What the scheduler keeps, to be fair and to tell work from polling.
  struct Activity {
    /// After so many steps that change nothing, a thread is taken to be polling.
    static let mostIdleSteps: Int = 40

    /// Whether it can go on only by letting its wait run out.
    var isTimingOut: Bool = false
    /// The step at which it last ran, or last could not have run.
    var readySince: Int = 0
    /// It is passed over until this step, unless nothing else can run.
    var heldUntil: Int = 0
    /// How many steps it has taken since it last changed anything.
    var idleSteps: Int = 0
    /// The last moment at which it knows that anything changed, and its steps since then.
    var sinceProgress: (moment: Int, steps: Int) = (0, 0)
    /// Until its first shared step, to stop it would be the same as not to have started it.
    var isFresh: Bool = true
    var isLive: Bool = false
    var hasBegun: Bool = false
    var children: Int = 0

    var isPolling: Bool { idleSteps > Self.mostIdleSteps }
  }

  /// Its place in the order in which threads were started. It depends on the schedule.
  let index: Int
  /// Names the same thread in every schedule.
  let key: Int
  let name: String
  /// What it runs next. A task gets a new body each time it is resumed.
  var next: (wait: Wait?, body: () -> Void)?
  var wait: Wait?
  /// For a timer that is on its way to its wait: no later deadline may come first.
  var nextDeadline: (() -> Nanoseconds?)?
  var carrier: Carrier?
  var clock = VectorClock()
  /// Carries the past of whoever starts or resumes it.
  let inbox = Resource()
  var activity = Activity()
  var context = ThreadContext()
  var trail = Log.Trail()

  /// How it would come to its next step.
  var entry: Transition.Entry {
    if activity.isTimingOut || wait?.isForOthers == true { return .afterTimeOut }
    return wait?.isOver == nil ? .free : .afterWait
  }

  init(index: Int, key: Int, name: String) {
    self.index = index
    self.key = key
    self.name = name
    context.identity = index
    clock.tick(index)
  }
}
