import Basics
import Foundation

/// Everything that one student handed in.
struct Submission: Sendable {
  /// A file or a folder, and the upload that it came in.
  struct Part: Sendable {
    let item: DownloadItem
    var upload: UploadName?
    /// The name of the outermost part that holds it, without a platform's prefix.
    var outerName: String?

    /// Without a platform's prefix.
    var name: String {
      guard let original = upload?.original, !original.isEmpty else { return item.name }
      return original
    }
  }

  /// What a search has come across.
  struct Contents {
    var files: [Part] = []
    /// What could not be looked at, and why not.
    var passedOver: [(part: Part, reason: String)] = []
  }

  var student: String
  var id: String
  let layout: Layout
  var parts: [Part] = []
  var notes: [String] = []
  /// Whether nothing but the look of some names says that all of it is one student's.
  var isGuessed: Bool = false

  /// That of the latest upload.
  var timing: Timing {
    let all = parts.compactMap(\.upload?.timing)
    var latest = all.max { $0.order < $1.order } ?? Timing()
    latest.daysLate = all.map(\.daysLate).max() ?? 0
    return latest
  }

  /// The name under which the platform takes back a file of feedback.
  var returnPath: String? {
    let uploads = parts.filter { $0.upload?.prefix != nil }
    guard layout == .canvas else {
      guard let part = uploads.last, let prefix = part.upload?.prefix else { return nil }
      return prefix + (part.item.isFolder ? "/" : " - ") + "feedback.txt"
    }
    let latest = uploads.sorted { $0.upload?.timing.order ?? "" < $1.upload?.timing.order ?? "" }
    return (latest.last { $0.name.hasSuffix(".swift") } ?? latest.last)?.item.name
  }

  /// The rest of a copy of the course has files with the names of answers.
  private static let restOfCourse = [
    UnitPaths.allLessons, UnitPaths.allSolutions, UnitPaths.allChecks, "Sources", "Package.swift",
  ]

  /// Looks level by level, so that a huge folder can't keep it from what lies beside that folder.
  func contents(scratch: URL) throws -> Contents {
    var contents = Contents()
    var entryCount = parts.count
    var archiveCount = 0
    func open(_ part: Part, depth: Int, archiveDepth: Int) throws -> [Part] {
      let item = part.item
      if item.isArchive { archiveCount += 1 }
      guard depth < IntakeLimits.folderDepth, archiveDepth <= IntakeLimits.archiveDepth else {
        throw Refusal("it is nested too deeply")
      }
      guard !item.isArchive || archiveCount <= IntakeLimits.archives else {
        throw Refusal("the submission has more than \(IntakeLimits.archives) archives")
      }
      let children = try item.children(scratch: scratch)
      guard entryCount + children.count <= IntakeLimits.files else {
        throw Refusal("the submission has more than \(IntakeLimits.files) files")
      }
      entryCount += children.count
      var upload = part.upload
      upload?.original = ""  // The children have names of their own.
      return children.map { Part(item: $0, upload: upload, outerName: part.outerName ?? part.name) }
    }

    var folders = [(siblings: parts, depth: 0, archiveDepth: 0)][...]
    while let (siblings, depth, outerArchives) = folders.popFirst() {
      let isCourse = siblings.contains { $0.name == UnitPaths.allExercises }
      for part in siblings where !(isCourse && Self.restOfCourse.contains(part.name)) {
        do {
          if let reason = part.item.unsafeReason { throw Refusal(reason) }
          guard part.item.isContainer else {
            contents.files.append(part)
            continue
          }
          let archiveDepth = outerArchives + (part.item.isArchive ? 1 : 0)
          let children = try open(part, depth: depth, archiveDepth: archiveDepth)
          folders.append((children, depth + 1, archiveDepth))
        } catch let refusal as Refusal {
          contents.passedOver.append((part, refusal.reason))
        }
      }
    }
    return contents
  }
}
