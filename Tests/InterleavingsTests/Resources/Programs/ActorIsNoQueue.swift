// trap: A job of high priority passes one that reached the actor first.

import Foundation

private actor Diary {
  var entries: [Int] = []

  func add(_ entry: Int) { entries.append(entry) }

  func addBoth(second priority: TaskPriority) -> [Task<Void, Never>] {
    [Task(priority: .low) { add(1) }, Task(priority: priority) { add(2) }]
  }
}

func scenario() async {
  let diary = Diary()
  #if FIXED
    await diary.add(1)
    await Task(priority: .high) { await diary.add(2) }.value
  #else
    for task in await diary.addBoth(second: .high) { await task.value }
  #endif
  let entries = await diary.entries
  precondition(entries == [1, 2])
}
