import Basics
import CourseEngine
import Foundation

extension Gradebook {
  /// Everything that goes into the folder of results, except what a platform takes back.
  func files(title: String, course: Course, sources: @escaping (Mark) -> [SourceFile])
    -> [ResultFile]
  {
    func file(_ path: String, _ text: @autoclosure @escaping () -> String) -> ResultFile {
      (path, { Data(text().utf8) })
    }
    let report = ReportPage(book: self, title: title, course: course.root, sources: sources)
    var files = [file("grades.csv", csv), file("junit.xml", junit())]
    files.append(file("report.html", report.html))
    // An anonymous download has made-up ids, which Canvas can't import.
    let onCanvas = students.filter { $0.layout == .canvas && $0.name != "anon" && !$0.isAbsent }
    if !onCanvas.isEmpty { files.append(file("canvas.csv", canvasCSV(of: onCanvas, title: title))) }
    for (student, name) in zip(students, feedbackNames) {
      files.append(file("feedback/\(name).txt", feedback(for: student, title: title)))
      for mark in student.exercises where mark.hasAnswer {
        for source in sources(mark).map(\.name) {
          let path = "answers/Exercise\(mark.id)/students/\(name)/\(source)"
          files.append(file(path, sources(mark)[name: source]?.text ?? ""))
        }
      }
    }
    // A copy detector takes these as the code that everybody was given.
    for exercise in exercises {
      for stub in (try? course.exercise(named: exercise.id).stubs) ?? [] {
        files.append(file("answers/Exercise\(exercise.id)/stubs/\(stub.name)", stub.text))
      }
    }
    return [("grades.json", withFactsAsNotes.json)] + files
  }

  private var withFactsAsNotes: Gradebook {
    var book = self
    for (index, student) in students.enumerated() {
      book.students[index].notes = student.factsAndNotes
      book.students[index].facts = nil
    }
    return book
  }

  private var csv: String {
    let headings = ["student", "id", "total", "max"] + exercises.map(\.id) + ["notes"]
    let rows = students.map { student -> [String] in
      let points: [Double?] = [student.total, maxPoints] + student.exercises.map(\.points)
      let cells = points.map { points in points?.plain ?? "" }
      return [student.name, student.id] + cells + [student.summary]
    }
    return Table.text(of: [headings] + rows)
  }

  /// Leaves out whoever has no total, since an empty cell would erase a mark that Canvas has.
  private func canvasCSV(of students: [Student], title: String) -> String {
    var rows = [
      ["Student", "ID", "Section", title], ["Points Possible", "", "", maxPoints.plain],
    ]
    for student in students {
      if let total = student.total { rows.append([student.name, student.id, "", total.plain]) }
    }
    return Table.text(of: rows)
  }

  /// What a student is sent. It names hidden checks, but doesn't say what they do.
  func feedback(for student: Student, title: String) -> String {
    let total = student.total.map { total in "Total: \(total.plain) of \(maxPoints.plain)" }
    let cause =
      student.exercises.contains(where: \.isHeldBack)
      ? "an answer could not be judged" : "the grader failed, which is not your fault"
    let noTotal = "There is no total yet: \(cause)."
    var lines = [title, student.label, "", total ?? noTotal] + notices(for: student)
    for (exercise, mark) in zip(exercises, student.exercises) {
      let points = mark.points.map { "\($0.plain) of \(exercise.maxPoints.plain)" } ?? "not graded"
      lines += ["", "Exercise \(exercise.id): \(exercise.title): \(points)"]
      if mark.status == .compileError { lines.append("  It doesn't compile.") }
      if mark.status != .notGraded || mark.isHeldBack {
        lines += (mark.message?.lines ?? []).map { "    \($0)" }
      }
      for (check, result) in zip(exercise.checks, mark.checks) {
        let passed = result.status == .passed
        let earned = passed ? check.points.plain : "0"
        lines.append("  \(passed ? "✓" : "✗") \(check.label): \(earned) of \(check.points.plain)")
        let details =
          passed ? check.isHidden ? [] : result.printed : exercise.advice(on: check, result).lines
        lines += details.map { "      \($0)" }
      }
    }
    if !student.files.isEmpty { lines += ["", "The files that were graded:"] }
    lines += student.files.sorted(by: <).map { name, path in "  \(name): \(path)" }
    if let unused = student.unused {
      lines += ["", "What was not used:"] + unused.map { "  \($0)" }
    }
    return Terminal.harmless(lines.joined(separator: "\n")) + "\n"
  }

  /// The student's notes, after a notice of the hidden checks if there are any.
  func notices(for student: Student) -> [String] {
    let hidden = exercises.flatMap(\.checks).filter(\.isHidden).map(\.points)
    let notice =
      "Hidden checks count for \(hidden.sum.plain) of the \(maxPoints.plain) points. "
      + "Your copy of the course doesn't have them."
    return hidden.isEmpty ? student.allNotes : [notice] + student.allNotes
  }

  /// The students whose answers to an exercise differ only in spacing and comments.
  var sameAnswers: [(exercise: String, students: [Int])] {
    exercises.indices.flatMap { column in
      let groups = Dictionary(grouping: students.indices) { students[$0].exercises[column].shape }
      return groups.filter { shape, members in
        // The members of a group have handed in one answer.
        let uploads = members.map { index in
          students[index].group.map { "group \($0)" } ?? "\(index)"
        }
        return shape != nil && Set(uploads).count > 1
      }.values.sorted { $0[0] < $1[0] }.map { (exercises[column].id, $0) }
    }
  }

  /// Safe on any disk, and different from each other by more than case.
  private var feedbackNames: [String] {
    var taken: Set<String> = []
    return students.map { student in
      let words = student.label.split { !$0.isLetter && !$0.isNumber }.joined(separator: "-")
      let stem = words.isEmpty ? "student" : String(words.unicodeScalars.suffix(55))
      let numbered = (1...).lazy.map { number in number == 1 ? stem : "\(stem)-\(number)" }
      return numbered.first { name in taken.insert(name.lowercased()).inserted } ?? stem
    }
  }
}
