// The module that an explored program imports into every file.
//
// A module's names hide those of the modules that it re-exports, and are in turn hidden by the
// program's own. So `NSLock` becomes a stand-in, yet a user may still declare a `Mutex` or `Task`.
// A function or a member hides the real one if it has the same signature.

@_exported import Foundation
@_exported import Interleavings
@_exported import _Concurrency

public typealias Operation = StandIn.Operation
public typealias BlockOperation = StandIn.BlockOperation
public typealias OperationQueue = StandIn.OperationQueue
public typealias NSLocking = StandIn.NSLocking
public typealias NSLock = StandIn.NSLock
public typealias NSRecursiveLock = StandIn.NSRecursiveLock
public typealias NSCondition = StandIn.NSCondition
public typealias NSConditionLock = StandIn.NSConditionLock
public typealias Thread = StandIn.Thread
public typealias RunLoop = StandIn.RunLoop
public typealias Timer = StandIn.Timer
public typealias DispatchQueue = StandIn.DispatchQueue
public typealias DispatchPredicate = StandIn.DispatchPredicate
public typealias DispatchSemaphore = StandIn.DispatchSemaphore
public typealias DispatchGroup = StandIn.DispatchGroup
public typealias DispatchWorkItem = StandIn.DispatchWorkItem
public typealias NotificationCenter = StandIn.NotificationCenter
public typealias DispatchObject = StandIn.DispatchObject
public typealias DispatchSourceProtocol = StandIn.DispatchSourceProtocol
public typealias DispatchSourceUserDataAdd = StandIn.DispatchSourceUserDataAdd
public typealias DispatchSourceUserDataOr = StandIn.DispatchSourceUserDataOr
public typealias DispatchSourceUserDataReplace = StandIn.DispatchSourceUserDataReplace
public typealias DispatchSourceSignal = StandIn.DispatchSourceOfSystem
public typealias DispatchSourceRead = StandIn.DispatchSourceOfSystem
public typealias DispatchSourceWrite = StandIn.DispatchSourceOfSystem
public typealias DispatchSource = StandIn.DispatchSource
public typealias DispatchSourceTimer = StandIn.DispatchSourceTimer
public typealias Mutex = StandIn.Mutex
public typealias OSAllocatedUnfairLock = StandIn.OSAllocatedUnfairLock
public typealias Atomic = StandIn.Atomic
public typealias AtomicLazyReference = StandIn.AtomicLazyReference
public typealias AsyncStream = StandIn.AsyncStream
public typealias AsyncThrowingStream = StandIn.AsyncThrowingStream
public typealias DispatchSerialQueue = StandIn.DispatchQueue
public typealias CheckedContinuation = StandIn.Continuation
public typealias UnsafeContinuation = StandIn.Continuation
public typealias AtomicLoadOrdering = StandIn.AtomicOrdering
public typealias AtomicStoreOrdering = StandIn.AtomicOrdering
public typealias AtomicUpdateOrdering = StandIn.AtomicOrdering
public protocol AtomicRepresentable {}
public protocol AtomicOptionalRepresentable: AtomicRepresentable {}
public func atomicMemoryFence(ordering: AtomicUpdateOrdering) { ordering.note() }

public struct WordPair: AtomicRepresentable, Hashable, Sendable {
  public var first: UInt
  public var second: UInt

  public init(first: UInt, second: UInt) {
    self.first = first
    self.second = second
  }
}

// For the code that `course` adds to a user's files, where any plain name may be the user's own.
public typealias ExploredStandIn = StandIn
public typealias ExploredSubject = Subject
public typealias ExploredMain = Explorer
public typealias ExploredScenario = Scenario

/// Its real signature names the real queue, so Exploring renames each call to this.
public func exploredDispatchPrecondition(condition: @autoclosure () -> DispatchPredicate) {
  condition().check()
}
