import Basics
import Exploring
import Foundation
import Schedules
import Toolchain
import XCTest

let checkout = URL(fileURLWithPath: #filePath).parent.parent.parent

extension Compiler {
  static let shared = Result { try Compiler(courseAt: checkout) }
}

extension ExploredProgram {
  /// Throws unless every line compiles.
  init(of files: [SourceFile], driver: String, in folder: URL) throws {
    let build = try ExploredBuild(
      of: files, driver: .init(driver), compiler: Compiler.shared.get(), in: folder)
    if let reason = build.reasonNotBuilt { throw CourseError(reason) }
    self = build.program
  }
}

extension LocatedFinding {
  var id: String { self.fault.rawValue }
}
