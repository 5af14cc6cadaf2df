import Basics
import CourseEngine
import Foundation

extension GradingRun {
  /// Saves a download's answers, each with a mark that is still to be given.
  mutating func takeIn(_ location: URL, for assignment: Assignment) throws -> [UnattributedFile] {
    let layout = grader.gradescopeResults == nil ? grader.layout : .single
    let output = output
    let download = try Download(
      at: location, layout: layout, answerNames: assignment.answerNames, scratch: output.scratch)
    let layouts = Set(download.submissions.map(\.layout.rawValue)).sorted().joined(separator: ", ")
    grader.progress("Submissions: \(download.submissions.count) (layout: \(layouts)).")
    let width = Capacity(jobs: grader.jobs).compilers
    try ledger.takeIn(
      download.submissions.parallelMap(width: width) { submission in
        try Gradebook.Student(submission, for: assignment, savingTo: output)
      })
    return download.unattributed
  }
}

extension Gradebook.Student {
  fileprivate init(
    _ submission: Submission, for assignment: Assignment, savingTo output: OutputFolder
  ) throws {
    self.init(
      name: submission.student, id: submission.id, layout: submission.layout,
      notes: submission.notes)
    returnPath = submission.returnPath
    do {
      let found = try output.scratch.withScratchFolder { scratch in
        try AnswerFiles(in: submission, for: assignment, scratch: scratch)
      }
      exercises = try assignment.exercises.map {
        try Gradebook.Mark(for: $0, in: found, savingTo: output)
      }
      let more = found.unused.count > 20 ? ["… and \(found.unused.count - 20) more"] : []
      unused = found.unused.isEmpty ? nil : found.unused.prefix(20) + more
      if exercises.allSatisfy({ $0.answer == nil }) { notes.append("No answer file was found.") }
      // What is left out matters most where something is missing.
      let isWhole = exercises.allSatisfy { $0.answer != nil }
      let notable =
        isWhole
        ? found.unreadable + found.otherSwiftFiles : found.unused
      if !notable.isEmpty {
        notes.append(
          "Left out \(notable.prefix(5).joined(separator: "; "))\(notable.count > 5 ? "; and more" : "")."
        )
      }
    } catch let mixed as MixedStudents {
      throw CourseError(mixed.reason)
    } catch {
      exercises = assignment.exercises.map {
        Gradebook.Mark(id: $0.id, status: .notGraded, points: nil, message: error.reason)
      }
    }
    for index in exercises.indices { exercises[index].timing = submission.timing }
  }
}

extension Gradebook.Mark {
  fileprivate init(for exercise: Exercise, in found: AnswerFiles, savingTo output: OutputFolder)
    throws
  {
    guard let files = found.answers[exercise.id], !files.sources.isEmpty else {
      let notFound = "Found no \(exercise.stubs.map(\.name).joined(separator: " or "))"
      guard let reason = found.unreadable.first else {
        self.init(id: exercise.id, status: .missing, points: 0, message: "\(notFound).")
        return
      }
      self.init(
        id: exercise.id, status: .refused, points: 0,
        message: "\(notFound), and could not read \(reason).")
      notes = ["REFUSED: \(reason)."]
      return
    }
    let isStub = files.sources.areStill(exercise.stubs)
    self.init(id: exercise.id, status: isStub ? .notStarted : .notGraded, points: isStub ? 0 : nil)
    answer = try output.save(files.sources)
    self.files = files.paths
    notes = files.notes
    if isStub { message = "It is still the stub." } else { shape = files.sources.shape }
  }
}
