import Basics
import CourseEngine
import Foundation

/// The options that a folder of results remembers, as they were typed. `none` takes one back.
package struct GradingOptions: Codable, Hashable, Sendable {
  /// Those that apply to the exercises of one run, and stay with these exercises.
  package struct Rules: Codable, Hashable, Sendable {
    package var weights: String?
    package var hidden: String?
    package var due: String?
    package var late: String?
  }

  /// A list such as `01-03,07`.
  package var exercises: String?
  package var rules = Rules()
  package var title: String?
  package var roster: String?
  package var adjustments: String?

  package init() {}
}

/// What the runs into one folder have asked for so far.
struct Settings: Codable, Sendable {
  /// Those of the latest run, with earlier ones for whatever it left out.
  var options = GradingOptions()
  /// By exercise.
  private(set) var rules: [String: GradingOptions.Rules] = [:]

  var title: String { options.title ?? "Asynchronous operations" }

  /// The files and folders that the options name.
  var paths: [String] {
    let ofRules = rules.values.flatMap { [$0.weights, $0.hidden] }
    let all: [String?] = ofRules + [options.roster, options.adjustments]
    return Set(all.compactMap { $0 }).sorted()
  }

  mutating func update(with given: GradingOptions, exercises ids: [String]) {
    func update(_ kept: inout String?, _ given: String?) {
      kept = given == "none" ? nil : given ?? kept
    }
    options.exercises = ids.joined(separator: ",")
    for option in [\GradingOptions.title, \.roster, \.adjustments] {
      update(&options[keyPath: option], given[keyPath: option])
    }
    for id in ids {
      for rule in [\GradingOptions.Rules.weights, \.hidden, \.due, \.late] {
        update(&rules[id, default: .init()][keyPath: rule], given.rules[keyPath: rule])
      }
    }
  }

  /// Every exercise of the folder, each with its own weights and hidden checks.
  func assignment(in course: Course, finding file: (String) -> URL) throws -> Assignment? {
    let weeks = Dictionary(grouping: rules.keys.sorted()) {
      [rules[$0]?.hidden, rules[$0]?.weights]
    }
    var whole: Assignment?
    for (paths, ids) in weeks {
      var week = try Assignment(
        course: course, exercises: ids.joined(separator: ","), hidden: paths[0].map(file),
        weights: paths[1].map(file))
      if let whole { week.add(whole) }
      whole = week
    }
    return whole
  }
}
