import CourseEngine
import Foundation

/// Gives verdicts on answers that can't be trusted. An error is never the answer's fault.
struct Examiner: Sendable {
  /// Names everything that a verdict depends on.
  let fingerprint: @Sendable ([SourceFile], Exercise) throws -> String
  let verdict: @Sendable ([SourceFile], Exercise) throws -> Verdict
}

extension Examiner {
  /// Builds what answers need, and throws unless each reference answer gets full marks when it is
  /// treated as a student's. So a broken sandbox or hidden check costs nobody a point.
  init(
    for assignment: Assignment, isolation: Isolation, hiding secrets: [URL], capacity: Capacity,
    progress: @escaping @Sendable (String) -> Void
  ) throws {
    let course = assignment.course
    let trusting = try Judge(course: course, route: .direct)
    func sandbox() throws -> Sandbox {
      try Sandbox(
        isolation, toolchain: trusting.toolchain.prefix, moduleCache: trusting.support.moduleCache,
        hiding: secrets + [course.root])
    }
    let fingerprint: @Sendable ([SourceFile], Exercise) throws -> String = {
      Fingerprint.of([isolation.rawValue, try trusting.fingerprint(of: $0, for: $1)])
    }
    let proof: @Sendable (Exercise) throws -> URL = {
      course.cache / "graded/\(try fingerprint((try? $0.reference()) ?? $0.stubs, $0))"
    }

    // Said now, not after a minute of building.
    _ = try sandbox()
    let unproven = try assignment.exercises.filter { try !proof($0).exists }
    if !unproven.isEmpty { progress("Preparing the checks. This takes a while, once.") }
    // The stubs are the course's own. Building them outside fills the caches, which answers share.
    _ = try unproven.parallelMap(width: capacity.compilers) {
      try trusting.freshVerdict(on: $0.stubs, for: $0, only: [])
    }

    // SwiftPM's route would build every answer in one folder, beside the source of the checks.
    let judge = try Judge(course: course, route: .direct, run: capacity.limiting(sandbox().run))
    if !unproven.isEmpty { try judge.selfTest() }
    _ = try unproven.parallelMap(width: capacity.answers) { exercise in
      try judge.requireReferenceToPass(exercise)
      try proof(exercise).write("")
    }
    self.init(fingerprint: fingerprint, verdict: { try judge.freshVerdict(on: $0, for: $1) })
  }
}

extension Judge {
  /// A handout has no reference answers, and nothing to try.
  func requireReferenceToPass(_ exercise: Exercise) throws {
    guard let reference = try? exercise.reference(),
      let failed = try freshVerdict(on: reference, for: exercise).checks
        .first(where: { $0.status != .passed })
    else { return }
    throw CourseError(
      "The reference answer of exercise \(exercise.id) fails \"\(failed.name)\", so nobody is "
        + "graded with that check.\n\(failed.message)")
  }
}
