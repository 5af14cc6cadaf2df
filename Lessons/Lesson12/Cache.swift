import Foundation

/// Keeps the pictures that were used most recently. Its owner guards it.
struct Cache {
  private let capacity: Int
  /// The one that has gone unused for longest comes first.
  private var entries: [(url: URL, data: Data)] = []

  init(capacity: Int) {
    self.capacity = capacity
  }

  mutating func use(_ url: URL) -> Data? {
    guard let index = entries.firstIndex(where: { $0.url == url }) else { return nil }
    entries.append(entries.remove(at: index))
    return entries.last?.data
  }

  mutating func store(_ data: Data, for url: URL) {
    entries.append((url, data))
    if entries.count > capacity { entries.removeFirst() }
  }
}
