import Basics
import CourseEngine
import Foundation
import Toolchain

/// What a student waits for in a fresh clone, against `swift test` in a new, empty package.
func measureFirstWait() throws {
  func helloWorld() throws -> Double {
    let folder = Workbench.newFolder()
    try folder.makeFolder()
    try Command(["swift", "package", "init", "--name", "Hello"], in: folder).output()
    return try Workbench.time(["swift", "test"], in: folder)
  }
  var before = try helloWorld()
  func measure(_ what: String, in clone: URL? = nil, _ time: (URL) throws -> Double) throws {
    let ours = try time(clone ?? Workbench.freshCopy())
    let after = try helloWorld()
    row("A fresh clone to \(what)", against: "Hello world", (ours, (before + after) / 2))
    before = after
  }
  try measure("the first output of `swift run Lesson04`") { clone in
    try Workbench.time(["sh", "-c", "swift run Lesson04 2>/dev/null | grep -q ."], in: clone)
  }
  try measure("its first verdict") { clone in
    let sums = try Course(root: clone).exercise(named: "04")
    try Workbench.save(sums.reference(), for: sums, in: clone)
    return try Workbench.time(["swift", "run", "course", "check", "04"], in: clone)
  }
  // The later benchmarks go on with what this builds.
  try measure("the end of `swift test --filter Exercise04`", in: Workbench.clone.get()) { clone in
    try Workbench.time(["swift", "test", "--filter", "Exercise04"], in: clone, exits: 1)
  }
}
