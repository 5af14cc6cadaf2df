import Basics

/// `grades.json`, and a ledger whose students have no `facts`, hold those only as sentences.
enum FactsAsNotes {
  /// The sentences are those of the stored format, whatever the grader says today.
  static func upgrade(_ book: inout Gradebook) {
    for index in book.students.indices where book.students[index].facts == nil {
      var student = book.students[index]
      for note in student.notes {
        guard let fact = fact(in: note) else { continue }
        student.add(fact)
        student.notes.removeAll { $0 == note }
      }
      let isSet = student.adjustments?.contains { $0.matches(#"^(Total|Exercise \w+): Set to \d"#) }
      if isSet == true { student.add(.markedByHand) }
      book.students[index] = student
    }
  }

  private static func fact(in note: String) -> Gradebook.Fact? {
    switch note {
    case "Late.": .late
    case "Handed in nothing.": .absent
    default: note.capture(#"^Handed in by the group (.*)\.$"#).map { .inGroup(name: $0) }
    }
  }
}
