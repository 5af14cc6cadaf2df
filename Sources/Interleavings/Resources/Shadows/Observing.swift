// swift-format-ignore-file: AlwaysUseLowerCamelCase

// What an app takes from the Objective-C runtime.

import Foundation
import Interleavings

public typealias NSKeyValueObservation = StandIn.Observation
public typealias NSKeyValueObservingOptions = StandIn.ObservingOptions
public typealias NSKeyValueObservedChange = StandIn.ObservedChange
public typealias NSKeyValueChangeKey = StandIn.ChangeKey
public typealias ExploredObserver = StandIn.Observer

@discardableResult public func objc_sync_enter(_ object: Any) -> Int32 {
  StandIn.CLocks.monitor(of: object as AnyObject).lock()
  return 0
}

@discardableResult public func objc_sync_exit(_ object: Any) -> Int32 {
  StandIn.CLocks.monitor(of: object as AnyObject).unlock()
  return 0
}
