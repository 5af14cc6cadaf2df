import Basics
import Foundation

extension Course {
  /// Puts the stubs back, after copying the student's Swift files to a new folder.
  /// - Returns: That folder, or nil if there was nothing but the stubs.
  package func reset(_ exercise: Exercise) throws -> URL? {
    try studentFolder.withLock {
      // A file that can't be read as text is backed up too.
      guard (try? exercise.currentAnswer()) != exercise.stubs else { return nil }
      let backups = studentFolder.backups
      var number = 1
      while (backups / "\(exercise.paths.module)-\(number)").exists { number += 1 }
      let backup = backups / "\(exercise.paths.module)-\(number)"
      let files = (root / exercise.paths.answer).children.filter { $0.pathExtension == "swift" }
      try backup.makeFolder()
      // Byte for byte, and all of them before anything is removed.
      for file in files { try (backup / file.lastPathComponent).write(Data(contentsOf: file)) }
      try exercise.stubs.write(to: exercise.paths.answer, in: root)
      for file in files where exercise.stubs[name: file.lastPathComponent] == nil { file.remove() }
      return backup
    }
  }
}
