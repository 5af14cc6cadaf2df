/// The tool could not do its job. It is never the verdict on an answer.
package struct CourseError: Error, CustomStringConvertible {
  /// The cause, and where possible the cure.
  package let description: String

  package init(_ description: String) {
    self.description = description
  }
}
