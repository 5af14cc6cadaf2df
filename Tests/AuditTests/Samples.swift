import Audit
import Basics
import Exploring
import Foundation
import Schedules
import Toolchain

/// A class to audit: one of the right classes, or one with a mistake made in it.
struct Sample {
  let design: String
  var fault: Fault?
  var edits: KeyValuePairs<String, String> = [:]

  static let folder = URL(fileURLWithPath: #filePath).deletingLastPathComponent()

  var title: String { "\(design), \(fault?.rawValue ?? "right")" }

  func text() throws -> String {
    let file = Self.folder.appendingPathComponent("Resources/\(design).txt")
    return try edits.reduce(String(contentsOf: file, encoding: .utf8)) { text, edit in
      guard let range = text.range(of: edit.key) else { throw StaleEdit(description: edit.key) }
      return text.replacingCharacters(in: range, with: edit.value)
    }
  }

  struct StaleEdit: Error, CustomStringConvertible {
    let description: String
  }

  static let right: [Sample] = [
    "WithLock", "Barrier", "TwoFlags", "Recursive", "Mutex", "SerialQueue", "Semaphore", "Wrapper",
    "MainQueue", "Setters",
  ].map { Sample(design: $0) }

  static var wrong: [Sample] {
    mistakes.flatMap { fault, styles in
      styles.map { Sample(design: $0.key, fault: fault, edits: $0.value) }
    }
  }

  private typealias Styles = KeyValuePairs<String, KeyValuePairs<String, String>>

  /// Adds `member` to a class.
  private static func adding(_ member: String) -> KeyValuePairs<String, String> {
    ["override func start()": "\(member)\noverride func start()"]
  }

  private static var mistakes: KeyValuePairs<Fault, Styles> {
    [
      .executingAfterMain: [
        "WithLock": ["move(to: .executing)\n    main()": "main()\n    move(to: .executing)"],
        "Barrier": ["phase = .running\n        execute()": "execute()\n        phase = .running"],
        "Recursive": ["state = .executing\n        main()": "main()\n        state = .executing"],
        "Semaphore": [
          "write(1, \"isExecuting\")": "",
          "self.main() }": "self.main() }; write(1, \"isExecuting\")",
        ],
      ],
      .cancelFinishes: [
        "WithLock": adding("override func cancel() { super.cancel(); finish() }"),
        "Recursive": adding("override func cancel() { state = .finished; super.cancel() }"),
        "TwoFlags": adding(
          "override func cancel() { super.cancel(); if isExecuting { markFinished() } }"),
        "MainQueue": adding(
          "override func cancel() { super.cancel(); if !isExecuting { finish() } }"),
      ],
      .cancelledNeverFinishes: [
        "WithLock": ["func finish() {": "func finish() {\nguard isExecuting else { return }"],
        "Barrier": ["complete(); return": "return"],
        "TwoFlags": ["let again = closing": "let again = closing || !running"],
        "Mutex": ["guard isFirst else": "guard isFirst, !isCancelled || !isExecuting else"],
      ],
      .unguardedState: [
        "WithLock": ["{ lock.withLock { stored } }": "{ stored }"],
        "Barrier": ["sync(flags: .barrier) { _phase": "sync { _phase"],
        "Barrier": [
          "DispatchQueue(label: \"sample.phase\", attributes: .concurrent)":
            "DispatchQueue.global()"
        ],
        "Recursive": ["lock.withLock { stored }": "stored"],
        "SerialQueue": ["label: \"sample\"": "label: \"sample\", attributes: .concurrent"],
        "TwoFlags": ["if isCancelled {": "if isCancelled { running = false"],
        "Wrapper": ["private let lock = NSLock()": "private var lock: NSLock { NSLock() }"],
      ],
      .finishesTwice: [
        "WithLock": ["if wasClaimed": "if isFinished"],
        "Recursive": ["if current != .finished { current = newValue }": "current = newValue"],
        "TwoFlags": ["guard !again else { return }": "precondition(!again, \"finished twice\")"],
        "Wrapper": [
          "if _hasEnded.swap(true) { return }": "if hasEnded { return }; hasEnded = true"
        ],
      ],
      .missingNotification: [
        "WithLock": ["didChangeValue(forKey: new.rawValue)": ""],
        "Recursive": ["\"is\" + rawValue.capitalized": "rawValue"],
        "Barrier": ["if newValue == .done { willChangeValue(for: \\.isFinished) }": ""],
        "Mutex": ["[\"isExecuting\", \"isFinished\"]": "[\"isFinished\"]"],
      ],
      .ignoresDependencies: [
        "WithLock": ["super.isReady && ": ""],
        "Recursive": ["&& super.isReady": "|| super.isReady"],
        "TwoFlags": adding("override var isReady: Bool { true }"),
      ],
      .callsSuperStart: [
        "WithLock": ["    main()": "    super.start()"],
        "TwoFlags": ["override func start() {": "override func start() {\nsuper.start()"],
        "Setters": ["        main()": "        super.start()"],
      ],
      .notifiesUnderLock: [
        "Recursive": ["get { current }": "get { changes.withLock { current } }"],
        "TwoFlags": [
          "guardian.unlock()\n        didChangeValue(forKey: \"isExecuting\")\n        main()":
            "didChangeValue(forKey: \"isExecuting\"); guardian.unlock(); main()"
        ],
        "Barrier": [
          "{ _phase = newValue }": "{ _phase = newValue; didChangeValue(for: \\.isExecuting) }"
        ],
        "Semaphore": ["stage = new": "stage = new; didChangeValue(forKey: keys[0])"],
      ],
      .cancelNotForwarded: [
        "WithLock": adding("override func cancel() {}"),
        "TwoFlags": adding("override func cancel() { if isExecuting { super.cancel() } }"),
        "SerialQueue": adding(
          """
          private var stop = false
          override var isCancelled: Bool { queue.sync { stop } }
          override func cancel() { queue.sync { stop = true } }
          """),
      ],
      .worksAfterCancel: [
        "WithLock": ["if isCancelled { return finish() }": ""],
        "TwoFlags": ["markFinished()\n            return": "markFinished()"],
        "MainQueue": ["!self.isCancelled": "!self.isFinished"],
      ],
      .stateGap: [
        "TwoFlags": ["over = true": "guardian.unlock(); guardian.lock(); over = true"],
        "Setters": ["isFinished = true": "isExecuting = false; isFinished = true"],
        "Wrapper": ["flags = (false, true)": "flags.finished = true; flags.executing = false"],
        "SerialQueue": [" || step == .closing": ""],
      ],
      .notAsynchronous: [
        "WithLock": ["override var isAsynchronous: Bool { true }": ""],
        "Barrier": [
          "isAsynchronous: Bool { return true }": "isAsynchronous: Bool { return false }"
        ],
        "Mutex": ["var isAsynchronous": "var isConcurrent"],
      ],
      .lateWillChange: [
        "Mutex": [
          "keys.forEach(willChangeValue(forKey:))": "",
          "keys.forEach(did": "keys.forEach(willChangeValue(forKey:)); keys.forEach(did",
        ]
      ],
      .deadlock: [
        "TwoFlags": ["closing = true": "if again { return }; closing = true"]
      ],
    ]
  }
}

extension Compiler {
  static let shared = Result { try Compiler(courseAt: Sample.folder.parent.parent) }
}

extension ClassFindings.Finding {
  var fault: Fault? { found.fault }
}
