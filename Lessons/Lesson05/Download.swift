import AsyncOperations
import Foundation

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

struct BadStatus: LocalizedError {
  let code: Int

  var errorDescription: String? { "the server answered with status \(code)" }
}

/// Downloads an address into a file. The result is the file's size.
class Download: AsyncOperation, @unchecked Sendable {
  let url: URL
  let file: URL
  let session: URLSession
  /// Is handed the task, so that it can show progress.
  let onStart: @Sendable (URLSessionTask) -> Void
  var result: Result<Int, any Error>?

  required init(
    _ url: URL, to file: URL, session: URLSession,
    onStart: @escaping @Sendable (URLSessionTask) -> Void
  ) {
    (self.url, self.file, self.session, self.onStart) = (url, file, session, onStart)
  }

  override func main() {
    let task = session.dataTask(with: url) { data, response, error in
      self.result = Result { try self.save(data, response, error) }
      self.finish()
    }
    onStart(task)
    task.resume()
    onCancel { task.cancel() }
  }

  private func save(_ data: Data?, _ response: URLResponse?, _ error: (any Error)?) throws -> Int {
    if let error { throw error }
    let status = (response as? HTTPURLResponse)?.statusCode ?? 0
    guard (200..<300).contains(status) else { throw BadStatus(code: status) }
    let body = data ?? Data()
    try body.write(to: file)
    return body.count
  }
}

/// The first version that most people write.
final class CarelessDownload: Download, @unchecked Sendable {
  override func main() {
    let task = session.dataTask(with: url) { data, _, error in
      guard error == nil, let data else { return }
      try? data.write(to: self.file)
      self.result = .success(data.count)
      self.finish()
    }
    onStart(task)
    task.resume()
  }
}
