import Basics
import CourseEngine
import Foundation

/// Gives a verdict to every answer that lacks one. One from an earlier run is used if it still fits.
struct Judging: Sendable {
  let grader: Grader
  let output: OutputFolder
  let assignment: Assignment
  let examiner: Examiner

  private struct Answer: Hashable, Sendable {
    let column: Int
    let texts: [String: String]
  }

  /// Returns how many answers were built and run.
  func fillIn(_ book: inout Gradebook) throws -> Int {
    // The members of a group share one answer.
    var owners: [Answer: [Int]] = [:]
    var pending: [Answer] = []
    for (row, student) in book.students.enumerated() {
      for (column, mark) in student.exercises.enumerated() where mark.isPending {
        let answer = Answer(column: column, texts: mark.texts ?? [:])
        if owners[answer] == nil { pending.append(answer) }
        owners[answer, default: []].append(row)
      }
    }
    let shared = Locked((book: book, done: 0, judged: 0))
    try grader.gradescopeResults?.write(book.gradescopeResults())
    try pending.parallelMap(width: Capacity(jobs: grader.jobs).answers) {
      [owners, pending] answer in
      let result = Result { try verdict(on: answer) }
      try shared.update { state in
        state.done += 1
        if (try? result.get().isFresh) == true { state.judged += 1 }
        for row in owners[answer] ?? [] {
          var student = state.book.students[row]
          do {
            let found = try result.get()
            student.exercises[answer.column].record(
              found.verdict, for: state.book.exercises[answer.column])
            student.exercises[answer.column].shape = found.shape
          } catch {
            student.exercises[answer.column].message = error.reason
          }
          student.addUp()
          state.book.students[row] = student
          guard state.judged > 0, !student.exercises.contains(where: \.isPending) else { continue }
          // Late rules and adjustments come afterwards.
          let total = student.total.map {
            "\($0.plain)/\(state.book.maxPoints.plain) from the checks"
          }
          let share = state.done * 100 / pending.count
          grader.progress("[\(share)%] \(student.label): \(total ?? "no mark")")
        }
        try grader.gradescopeResults?.write(state.book.gradescopeResults())
      }
    }
    book = shared.value.book
    return shared.value.judged
  }

  private func verdict(on answer: Answer) throws -> (verdict: Verdict, shape: String, isFresh: Bool)
  {
    let (files, exercise) = (
      try output.store.answer(answer.texts), assignment.exercises[answer.column]
    )
    let fingerprint = try examiner.fingerprint(files, exercise)
    if let saved = output.savedVerdict(fingerprint) { return (saved, files.shape, false) }
    let verdict = try examiner.verdict(files, exercise)
    if !verdict.isInDoubt { try output.save(verdict, as: fingerprint) }
    return (verdict, files.shape, true)
  }
}
