import Schedules

/// The line that called a stand-in. Unlike a `Place`, it costs nothing until it is shown.
struct Caller {
  private let file: StaticString
  let line: UInt

  init(_ file: StaticString, _ line: UInt) {
    self.file = file
    self.line = line
  }

  var place: Place { Place(file: "\(file)", line: Int(line)) }
}
