import Basics

extension Gradebook {
  /// One gradebook for several weeks. Each keeps its marks as they are, with their adjustments.
  init(combining weeks: [Gradebook]) throws {
    exercises = weeks.flatMap(\.exercises).sorted { $0.id < $1.id }
    maxPoints = exercises.map(\.maxPoints).sum.hundredths
    if let twice = zip(exercises, exercises.dropFirst()).first(where: { $0.id == $1.id }) {
      throw CourseError("Exercise \(twice.0.id) is in two of the folders, and would count twice.")
    }
    for week in weeks {
      for (var student, place) in zip(week.students, try students.places(of: week.students)) {
        student.pastTotals = nil
        student.returnPath = nil
        guard let place else {
          students.append(student)
          continue
        }
        let earlier = students[place]
        student.exercises += earlier.exercises
        student.total = earlier.total.flatMap { sum in student.total.map { ($0 + sum).hundredths } }
        student.notes = earlier.notes + student.notes.filter { !earlier.notes.contains($0) }
        for fact in earlier.facts ?? [] { student.add(fact) }
        student.files.merge(earlier.files) { own, _ in own }
        student.adjustments = (earlier.adjustments ?? []) + (student.adjustments ?? [])
        students[place] = student
      }
    }
    for index in students.indices {
      students[index].facts?.removeAll { $0 == .absent }
      students[index].exercises = exercises.map { students[index][$0.id] ?? Mark(missing: $0.id) }
    }
  }
}
