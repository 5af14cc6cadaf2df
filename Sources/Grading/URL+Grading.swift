import Basics
import Foundation

extension URL {
  func size() throws -> Int { Int(try FileHandle(forReadingFrom: self).seekToEnd()) }

  func move(to destination: URL) throws {
    try destination.parent.makeFolder()
    try FileManager.default.moveItem(at: self, to: destination)
  }
}
