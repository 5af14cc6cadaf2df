import Basics
import Exploring
import Schedules
import TestSupport
import Toolchain
import XCTest

/// Code is explored in the mode in which it is really compiled.
final class LanguageTests: LongTestCase {
  func testSwift6ChecksTheIsolationOfAConformanceWhileItRuns() throws {
    let text = """
      protocol Delegate: Sendable { func didLoad() }
      @MainActor final class Model: @preconcurrency Delegate { func didLoad() {} }
      @MainActor func scenario() {
        let delegate: any Delegate = Model()
        DispatchQueue.QUEUE.async { delegate.didLoad() }
      }
      """
    let wrong = try explore(text.replacing("QUEUE", with: "global()"))
    XCTAssertEqual(wrong.report.findings.map(\.id), ["trap"])
    XCTAssertTrue(wrong.text.contains("main actor"), wrong.text)
    XCTAssertTrue(try explore(text.replacing("QUEUE", with: "main")).isExhaustive)
  }

  func testSwift6ChecksTheIsolationOfAClosureWhereTheCompilerDoes() throws {
    let text = """
      @MainActor final class Model {
        var names = ["b", "a"]
        func load() {
          let item = DispatchWorkItem { self.names.sort() }
          DispatchQueue.QUEUE.async(execute: item)
        }
      }
      @MainActor func scenario() { Model().load() }
      """
    let wrong = try explore(text.replacing("QUEUE", with: "global()"))
    XCTAssertEqual(wrong.report.findings.map(\.id), compilerChecksClosures ? ["trap"] : [])
    XCTAssertEqual(wrong.report.findings.first?.line?.number, compilerChecksClosures ? 5 : nil)
    XCTAssertEqual(wrong.text.contains("main actor"), compilerChecksClosures, wrong.text)
    XCTAssertTrue(try explore(text.replacing("QUEUE", with: "main")).isExhaustive)
  }

  func testTheMainActorIsFoundThroughGenericCodeAndThroughTheStandardLibrary() throws {
    let result = try explore(
      """
      final class Box<Owner: Actor>: Sendable {
        func run(on owner: isolated Owner) { precondition(Thread.isMainThread) }
      }
      let box = Box<MainActor>()
      @MainActor func scenario() async {
        await Task.detached { await box.run(on: MainActor.shared) }.value
        await withTaskGroup(of: Void.self) { group in
          group.addTask {}
          await group.next()
        }
      }
      """)
    XCTAssertEqual(result.report.findings.map(\.id), [])
  }

  func testTheMainActorIsFoundInTheWayOfCodeForMacOS13() throws {
    let result = try explore(
      """
      @_silgen_name("swift_getWitnessTable") func table(_: UInt, _: UInt, _: UInt) -> UInt
      func hop(to actor: isolated any Actor) async {
        await withTaskGroup(of: Void.self) { group in
          group.addTask {}
          await group.next()
        }
        precondition(Thread.isMainThread)
      }
      func scenario() async {
        let conformance = UInt(bitPattern: dlsym(dlopen(nil, RTLD_NOW), "$sScMScAsMc"))
        let type = UInt(bitPattern: ObjectIdentifier(MainActor.self))
        let parts = (MainActor.shared, table(conformance, type, 0))
        await hop(to: unsafeBitCast(parts, to: (any Actor).self))
      }
      """)
    XCTAssertEqual(result.report.findings.map(\.id), [])
    XCTAssertNil(result.report.obstacle)
  }

  func testWhatOnlyOneModeAcceptsIsExplored() throws {
    let newer = try explore(
      """
      final class Job: @unchecked Sendable {
        var count = 0
        func start() {
          DispatchQueue.global().async { [weak self] in
            guard let self else { return }
            DispatchQueue.global().async { [self] in count += 1 }
            NSLock().withLock { count += 1 }
          }
        }
      }
      let job = Job()
      func scenario() { job.start() }
      """)
    XCTAssertEqual(newer.report.findings.map(\.id), ["data-race"])
    let older = try explore(
      """
      var count = 0
      func scenario() { DispatchQueue.concurrentPerform(iterations: 2) { _ in count += 1 } }
      """)
    XCTAssertEqual(older.report.findings.map(\.id), ["data-race"])
  }

  func testOnlyTheStatementThatLacksAStandInStopsASchedule() throws {
    let text = """
      func scenario() {
        let later: () -> Void = {
          let limit = RunLoop.current.limitDate(forMode: .default)
          print(limit as Any)
        }
        switch CommandLine.arguments.count {
        case 0:
          _ = RunLoop.current.limitDate(forMode: .default)
        default:
          LAST
        }
      }
      """
    XCTAssertTrue(try explore(text.replacing("LAST", with: "_ = later")).isExhaustive)
    XCTAssertThrowsError(try explore(text.replacing("LAST", with: "later()"))) {
      XCTAssertTrue("\($0)".contains("'limitDate' (_main.swift:4)"), "\($0)")
    }
  }

  func testTheRealSignaturesCompileAgainstTheStandIns() throws {
    let file = try SourceFile(checkout / "Tests/InterleavingsTests/Resources/Signatures.swift")
    let compiler = try Compiler.shared.get()
    try compiler.cache.withScratchFolder { folder in
      let real = compiler.swiftc(module: "Real") + ["-typecheck", "-parse-as-library"]
      try compiler.command(real + [file].write(to: ".", in: folder), in: folder).output()
      var driver = ExploredBuild.Driver("")
      driver.language = .swift6
      let build = try ExploredBuild(of: [file], driver: driver, compiler: compiler, in: folder)
      XCTAssertEqual(build.badLines.map { "\($0.line): \($0.reason)" }, [])
    }
  }

  #if compiler(>=6.2)
    func testImmediateTasksAndIsolatedDeinitsAreNotAccused() throws {
      let result = try explore(
        """
        actor Counter {
          var count = 0
          func add() { count += 1 }
          isolated deinit { count = 0 }
        }
        func scenario() async {
          let counter = Counter()
          let task = Task.immediate {
            await Task.yield()
            await counter.add()
            try await Task.sleep(for: .seconds(1e6))
          }
          task.cancel()
          _ = await task.result
          precondition(task.isCancelled)
        }
        """)
      XCTAssertEqual(result.report.findings.map(\.lines), [])
    }
  #endif
}
