import Basics

/// How a download is arranged.
package enum Layout: String, CaseIterable, Codable, Sendable {
  case canvas, moodle, blackboard, brightspace
  /// A folder or an archive for each student.
  case clones
  /// All of it is one student's.
  case single

  var isPlatform: Bool { self != .clones && self != .single }
}

/// What a platform has written into the name of a file or folder.
struct UploadName: Sendable {
  let layout: Layout
  let student: String
  let id: String
  /// The name that the student gave it. It is empty if the platform didn't keep that name.
  var original = ""
  var timing = Timing()
  /// The part of the name that a file of feedback must keep, for a platform that takes such files.
  var prefix: String?
}

extension UploadName {
  init?(_ name: String) {
    if let groups = name.captures(Self.moodle).first {
      self.init(layout: .moodle, student: groups[0], id: groups[1], original: groups[2])
    } else if let groups = name.captures(Self.blackboard).first {
      // The assignment's title is still in front of the user name. `Download` takes it off.
      self.init(layout: .blackboard, student: groups[0], id: groups[0], original: groups[2])
      timing = Timing(time: LocalTime(groups[1]), order: groups[1])
    } else if let groups = name.captures(Self.brightspace).first {
      self.init(layout: .brightspace, student: groups[2], id: groups[1], original: groups[4])
      timing.time = LocalTime(groups[3])
      timing.order = timing.time?.description ?? ""
      prefix = groups[0]
    } else if let groups = Self.canvas.lazy.flatMap(name.captures).first {
      let id = groups[2]
      let student = name.matches(Self.canvas[0]) ? "anon" : groups[0]
      self.init(
        layout: .canvas, student: student.isEmpty ? id : student, id: id, original: groups[4])
      timing.daysLate = (student == "anon" ? groups[0] + groups[1] : groups[1]).isEmpty ? 0 : 1
      timing.order = String(repeating: "0", count: 20 - groups[3].count) + groups[3]
      // Canvas takes no files back for a quiz, a typed answer or a link.
      prefix = groups[3].isEmpty || name.matches(Self.canvas[1]) ? nil : name
    } else {
      return nil
    }
  }

  private static let moodle = #"(?s)^(.*?)_(\d+)_assignsubmission_[a-z]+(?:_(.*))?$"#
  private static let blackboard =
    #"(?s)^(.+_.+?)_attempt_(\d{4}(?:-\d\d){5})(?:_(.+)|\.txt)$"#
  /// The date follows the instructor's language, but always has a year and ends in a time.
  private static let brightspace =
    #"(?s)^((\d+)-\d+ - (.+?) - ((?:(?! - ).){0,30}\d{4}(?:(?! - ).){3,25}?))(?: - (.+)|\.zip)?$"#

  /// An anonymous upload, a quiz's upload, an assignment's upload, and a typed answer or link.
  /// Canvas drops from a name whatever isn't a Latin letter, which may be all of it.
  private static let canvas = [
    #"(?s)^(?:((?i:late))_)?anon_(?:((?i:late))_)?([A-Za-z0-9]+)_(?:(\d{1,20})_)?(.+)$"#,
    #"(?s)^((?:(?!_\d+_).)*?)()(\d+)_question_\d+_(\d{1,20})_(.+)$"#,
    #"(?s)^(?:(.*?)_)??(?:((?i:late))_)?(\d+)_(\d{1,20})_(.+)$"#,
    #"^(?:(.*?)_)??(?:((?i:late))_)?(\d+)_()((?:text|link)\.html)$"#,
  ]
}
