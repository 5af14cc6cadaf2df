// data-race 'posts': An observer runs on each thread that posts.

import Foundation

private final class Listener: @unchecked Sendable {
  var posts: Int = 0
}

func scenario() {
  let (listener, name) = (Listener(), Notification.Name("saved"))
  #if FIXED
    let queue: OperationQueue? = .main
  #else
    let queue: OperationQueue? = nil
  #endif
  let center = NotificationCenter.default
  let token = center.addObserver(forName: name, object: nil, queue: queue) { _ in
    listener.posts += 1
  }
  DispatchQueue.concurrentPerform(iterations: 2) { _ in center.post(name: name, object: nil) }
  center.removeObserver(token)
}
