extension StandIn {
  open class BlockOperation: Operation, @unchecked Sendable {
    private var blocks: [@Sendable () -> Void] = []
    open var executionBlocks: [@Sendable () -> Void] { blocks }

    public override init() {}

    @preconcurrency public convenience init(block: @escaping @Sendable () -> Void) {
      self.init()
      addExecutionBlock(block)
    }

    @preconcurrency open func addExecutionBlock(_ block: @escaping @Sendable () -> Void) {
      blocks.append(block)
    }

    open override func main() {
      let blocks = blocks
      guard blocks.count != 1 else { return blocks[0]() }
      DispatchQueue.concurrentPerform(iterations: blocks.count) { blocks[$0]() }
    }
  }
}
