import CourseEngine

extension Gradebook {
  /// A suite for each student, and a case for each check. Only a fault of the grader is an `error`.
  /// Nothing is `skipped`, which some tools show as a pass.
  func junit() -> String {
    let suites = students.map { student -> Markup in
      var (cases, failures, errors) = ([Markup](), 0, 0)
      for (task, mark) in zip(exercises, student.exercises) {
        for (index, check) in task.checks.enumerated() {
          let result = mark.checks.dropFirst(index).first
          let text = result?.message ?? mark.message ?? ""
          var problem: Markup = ""
          if mark.status == .notGraded {
            errors += 1
            problem = "<error message=\"The grader failed\">\(text)</error>"
          } else if result?.status != .passed {
            failures += 1
            let status = result?.status.rawValue ?? mark.status.rawValue
            problem = "<failure message=\"\(status)\">\(text)</failure>"
          }
          cases.append(
            """
                <testcase name="\(check.name)" classname="\(student.label).Exercise\(task.id)" \
            time="0">\(problem)</testcase>
            """)
        }
      }
      return """
          <testsuite name="\(student.label)" tests="\(cases.count)" failures="\(failures)" \
        errors="\(errors)" skipped="0" time="0">
        \(lines: cases)
          </testsuite>
        """
    }
    let document: Markup = """
      <?xml version="1.0" encoding="UTF-8"?>
      <testsuites>
      \(lines: suites)
      </testsuites>

      """
    return document.text
  }
}
