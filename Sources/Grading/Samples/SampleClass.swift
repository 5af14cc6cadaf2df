import Basics
import CourseEngine
import Foundation
import Toolchain

/// A class that doesn't exist, for trying the grader. The same seed gives the same class.
package struct SampleClass: Sendable {
  package enum Kind: CaseIterable, Sendable {
    case correct, mistaken, missing, untouched, uncompilable, misbehaving
  }

  struct Answer: Sendable {
    let exercise: Exercise
    let kind: Kind
    /// Shared with others in the class, so that it has to be judged only once.
    let pattern: [SourceFile]
    /// The pattern with a declaration of its own, so that no cache can stand in for a build.
    let files: [SourceFile]
  }

  struct Member: Sendable {
    let number: Int
    let answers: [Answer]
  }

  /// Out of 20 answers.
  package static let usualMix: [Kind] =
    Array(repeating: .correct, count: 11) + Array(repeating: .mistaken, count: 5)
    + [.missing, .untouched, .uncompilable, .misbehaving]

  let exercises: [Exercise]
  let members: [Member]

  /// - Parameter mix: It is shuffled and used up in turn, so a class with as many answers has each kind.
  package init(size: Int, exercises: [Exercise], seed: UInt64 = 1, mix: [Kind] = usualMix) throws {
    var random = SeededGenerator(seed: seed)
    let choices = try exercises.map(Self.choices)
    var unused: [Kind] = []
    self.exercises = exercises
    members = (1...max(1, size)).map { number in
      let answers = zip(exercises, choices).map { exercise, choices in
        if unused.isEmpty {
          let numbered = mix.map { kind in (kind: kind, order: random.next()) }
          unused = numbered.sorted { $0.order < $1.order }.map(\.kind)
        }
        let kind = unused.removeLast()
        guard let options = choices[kind], !options.isEmpty else {
          return Answer(exercise: exercise, kind: .missing, pattern: [], files: [])
        }
        let pattern = options[random.below(options.count)]
        let own = "\n// Generated for a made-up student.\nstruct Generated\(seed)x\(number) {}\n"
        var files = pattern
        if kind != .untouched { files[0].text += own }
        return Answer(exercise: exercise, kind: kind, pattern: pattern, files: files)
      }
      return Member(number: number, answers: answers)
    }
  }

  /// The points of each member's answers. Which checks a wrong answer passes is known only by
  /// running it, so `judge` is asked, once for each pattern.
  package func expectedPoints(
    judge: @escaping @Sendable ([SourceFile], Exercise) throws -> Verdict
  ) throws -> [[Int]] {
    let wrong = members.flatMap(\.answers).filter { [.mistaken, .misbehaving].contains($0.kind) }
    let byPattern = Array(Dictionary(grouping: wrong, by: \.pattern.fingerprint))
    let judged = try byPattern.parallelMap(width: Capacity().answers) { fingerprint, answers in
      (fingerprint, try judge(answers[0].pattern, answers[0].exercise).points)
    }
    let points = Dictionary(uniqueKeysWithValues: judged)
    return members.map { member in
      member.answers.map { answer in
        if answer.kind == .correct { return answer.exercise.maxPoints }
        return points[answer.pattern.fingerprint] ?? 0
      }
    }
  }

  /// What an answer does as soon as its work begins. None harms a machine without a sandbox.
  private static let misbehaviours = [
    "exit(0)", #"fatalError("<b>=Generated</b>")"#, "while true {}",
    #"while true { print(String(repeating: "passed ", count: 1000)) }"#,
  ]

  private static func choices(for exercise: Exercise) throws -> [Kind: [[SourceFile]]] {
    let reference = try exercise.reference()
    var broken = reference
    broken[0].text += "\nlet generatedMistake: Int = \"text\"\n"
    let start = "override func main() {"
    let worker = reference.first { $0.text.contains(start) && $0.imports.contains("Foundation") }
    return [
      .correct: [reference] + (try exercise.alternatives().map(\.answer)),
      .mistaken: try Mistake.all(for: exercise).map { try $0.applied(to: reference) },
      .untouched: [exercise.stubs],
      .uncompilable: [broken],
      .misbehaving: misbehaviours.compactMap { statement in
        guard var file = worker else { return nil }
        file.text = file.text.replacingOccurrences(of: start, with: "\(start)\n    \(statement)")
        return reference.replaced(by: [file])
      },
    ]
  }
}
