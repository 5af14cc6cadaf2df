import Foundation

class BlockingLookup: Operation, @unchecked Sendable {
  private let directory: Service<String>
  private(set) var phoneNumber: String?

  init(directory: @escaping Service<String>) {
    self.directory = directory
  }

  override func main() {
    let replied = DispatchSemaphore(value: 0)
    directory { reply in
      self.phoneNumber = reply
      replied.signal()
    }
    replied.wait()
  }
}
