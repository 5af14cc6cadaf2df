import Toolchain

extension Diagnostic.Rule {
  /// What the compiler's words mean, and where a lesson explains it.
  var advice: (sentence: String, lesson: String, section: String) {
    let sendable = "What `@Sendable` asks"
    let goingThere = "Going there, or claiming to be there"
    return switch self {
    case .capturedVariable:
      (
        "This closure may run on another thread, so it can't share a var with the code around it. Give it a let, or keep the value in an object that guards it.",
        "00", sendable
      )
    case .capturedValue:
      (
        "This closure may run on another thread, so all that it uses must be Sendable: safe to share between threads.",
        "00", sendable
      )
    case .plainClosure:
      ("This closure will run on another thread, so its type must say @Sendable.", "00", sendable)
    case .restatedSendable:
      (
        "A subclass of Operation must repeat its promise to be safe: add @unchecked Sendable after its base class.",
        "00", "An operation is work in an object"
      )
    case .mutableSendable:
      (
        "The compiler can't see that this property is safe to share. Guard it with a lock, and then say @unchecked Sendable.",
        "03", "One writer at a time"
      )
    case .openSendable:
      (
        "The compiler can check Sendable only in a final class with no base class. Make it final, or guard its state and say @unchecked Sendable.",
        "00", sendable
      )
    case .sharedGlobal:
      (
        "Any thread could change a global or static var. Make it a let, or a property of an object that guards it.",
        "03", "One writer at a time"
      )
    case .protocolOffMain:
      (
        "The protocol may call this on any thread, but it belongs to the main actor. Mark it nonisolated, and go to the main actor inside it.",
        "14", goingThere
      )
    case .mainActor:
      (
        "This belongs to the main actor, and this code may run on another thread. Go to the main actor first.",
        "14", goingThere
      )
    case .otherActor:
      (
        "This belongs to an actor. Outside the actor, reach it through one of its methods, with await.",
        "13", "An await lets other callers in"
      )
    case .sentValue:
      (
        "This value is not Sendable, and two threads could both use it. Don't use it after you pass it on, or make it safe to share.",
        "14", "Giving an object away"
      )
    case .blockingInTask:
      (
        "This call can block its thread, which a task must not do. Use withLock for a lock, and await for a wait.",
        "13", "Never block a task"
      )
    case .missingAwait:
      ("This call may suspend, so it needs await before it.", "09", "A task inside an operation")
    case .asyncInPlainCode:
      (
        "Only async code can await. In an ordinary function, start a Task, and await inside it.",
        "09",
        "A task inside an operation"
      )
    case .explicitSelf:
      (
        "This closure runs later, and keeps the object alive until then. Write self. before the name, to show that you mean it.",
        "00", "An operation is work in an object"
      )
    }
  }
}
