import Foundation

extension StandIn {
  /// Calls each observer before `post` returns: on the posting thread, or on the observer's queue.
  open class NotificationCenter: StandInObject, Unwatched, @unchecked Sendable {
    private final class Token: NSObject {
      let name: Notification.Name?
      let sender: ObjectIdentifier?
      let queue: OperationQueue?
      let block: @Sendable (Notification) -> Void

      init(
        name: Notification.Name?, sender: Any?, queue: OperationQueue?,
        block: @escaping @Sendable (Notification) -> Void
      ) {
        self.name = name
        self.sender = NotificationCenter.identity(of: sender)
        self.queue = queue
        self.block = block
      }
    }

    private let resource = Resource()
    private var tokens: [Token] = []

    open class var `default`: NotificationCenter { Run.current.world.notificationCenter }

    public override init() {}

    @discardableResult @preconcurrency open func addObserver(
      forName name: Notification.Name?, object: Any?, queue: OperationQueue?,
      using block: @escaping @Sendable (Notification) -> Void
    ) -> any NSObjectProtocol {
      let token = Token(name: name, sender: object, queue: queue, block: block)
      Run.current.step("adds an observer", on: resource)
      tokens.append(token)
      return token
    }

    open func removeObserver(_ observer: Any) { removeObserver(observer, name: nil, object: nil) }

    open func removeObserver(_ observer: Any, name: Notification.Name?, object: Any?) {
      Run.current.step("removes an observer", on: resource)
      guard let token = observer as? Token, name == nil || name == token.name,
        object == nil || Self.identity(of: object) == token.sender
      else { return }
      tokens.removeFirst(of: token)
    }

    open func post(name: Notification.Name, object: Any?, userInfo: [AnyHashable: Any]? = nil) {
      post(Notification(name: name, object: object, userInfo: userInfo))
    }

    /// An observer that is removed meanwhile may still be called.
    open func post(_ notification: Notification) {
      Run.current.step("posts a notification", on: resource, .look)
      let sender = Self.identity(of: notification.object)
      let posted = Unchecked(notification)
      for token in tokens where token.name ?? notification.name == notification.name {
        guard token.sender == nil || token.sender == sender else { continue }
        guard let queue = token.queue, queue !== OperationQueue.current else {
          token.block(notification)
          continue
        }
        let delivery = BlockOperation { [block = token.block] in block(posted.value) }
        queue.addOperation(delivery)
        Run.current.wait(for: "an observer's queue", on: delivery.resource) { delivery.hasLeft }
      }
    }

    private static func identity(of object: Any?) -> ObjectIdentifier? {
      object.map { ObjectIdentifier($0 as AnyObject) }
    }
  }
}
