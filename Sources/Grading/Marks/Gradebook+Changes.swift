extension Gradebook {
  /// Says whose marks differ from those in `earlier`, and why. It also notes their earlier totals,
  /// by which a platform's grade is known as one of ours.
  mutating func compare(with earlier: Gradebook) -> [String] {
    let byID = Dictionary(grouping: earlier.students, by: \.id)
    return students.indices.compactMap { index in
      let student = students[index]
      let sameID = byID[student.id] ?? []
      let old =
        sameID.first { $0.name == student.name || sameID.count == 1 }
        ?? earlier.students.first { $0.name == student.name && !students.map(\.id).contains($0.id) }
      let total = student.total?.plain ?? "no mark"
      guard let old else { return "\(student.label): \(total), new in this folder." }
      var past = old.pastTotals ?? []
      if let total = old.total, total != student.total, !past.contains(total) { past.append(total) }
      students[index].pastTotals = past.isEmpty ? nil : past

      let changed = student.exercises.filter { $0.points != old[$0.id]?.points }
      guard old.total != student.total || !changed.isEmpty else { return nil }
      var reasons = changed.compactMap { $0.reasonForChange(from: old[$0.id]) }
      let now = student.adjustments ?? []
      let before = old.adjustments ?? []
      reasons += now.filter { !before.contains($0) }
      reasons += before.filter { !now.contains($0) }.map { "No longer: \($0)" }
      return "\(student.label): \(old.total?.plain ?? "no mark") → \(total). "
        + reasons.paragraph
    }
  }
}

extension Gradebook.Mark {
  /// Nil if the checks gave it what they gave before.
  fileprivate func reasonForChange(from old: Self?) -> String? {
    guard let old else { return "Exercise \(id) is new here." }
    guard earned ?? points != old.earned ?? old.points else { return nil }
    if points == nil { return "The grader failed on \(id)." }
    if old.points == nil { return "The grader no longer fails on \(id)." }
    if old.hasAnswer, old.answer == nil { return "The answer to \(id) or its checks have changed." }
    return answer == old.answer
      ? "The checks or points of \(id) have changed." : "There is a new answer to \(id)."
  }
}
