import Basics

/// When work is late, and what that costs.
struct LateRule: Sendable {
  private let due: LocalTime?
  private var percent: Double = 0
  private var isDaily: Bool = false

  init(_ rules: GradingOptions.Rules) throws {
    due = try rules.due.map(LocalTime.init(typed:))
    guard let late = rules.late else { return }
    let groups = late.captures(#"^([\d.,]+) ?%?(/day)?$"#).first
    guard let groups, let number = Table.number(groups[0]), number <= 100 else {
      throw CourseError("--late takes a percentage, as in 20 or 10/day, not '\(late)'.")
    }
    percent = number
    isDaily = !groups[1].isEmpty
  }

  /// Whether it needs to know when work came.
  var isSet: Bool { due != nil || percent > 0 }

  /// Each day that has begun counts. Without a time, the platform's own word decides.
  func daysLate(_ timing: Timing, extension allowed: Adjustments.Extension?) -> Int {
    var deadline = due
    switch allowed {
    case .unlimited: return 0
    case .until(let time): deadline = time
    case nil: break
    }
    guard let deadline, let time = timing.time else { return allowed == nil ? timing.daysLate : 0 }
    return max(0, time.minutes - deadline.minutes + 24 * 60 - 1) / (24 * 60)
  }

  func percentOff(after days: Int) -> Double {
    min(100, percent * Double(isDaily ? days : min(days, 1)))
  }
}

extension Gradebook.Student {
  mutating func apply(_ rules: [String: LateRule], extensions: (String) -> Adjustments.Extension?) {
    var isLate = false
    for (index, mark) in exercises.enumerated() {
      guard let timing = mark.timing, let rule = rules[mark.id] else { continue }
      let days = rule.daysLate(timing, extension: extensions(mark.id))
      isLate = isLate || days > 0
      let percent = rule.percentOff(after: days)
      guard let points = mark.points, points * percent > 0 else { continue }
      let time = timing.time.map { " (\($0))" } ?? ""
      setPoints(
        points * (100 - percent) / 100, at: index, because: "Late\(time), so \(percent.plain)% off."
      )
    }
    if isLate { add(.late) }
  }
}
