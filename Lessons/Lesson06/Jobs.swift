import Foundation

typealias Print = @Sendable (String) -> Void

func blockJob(_ number: Int, later: @escaping Work, print: @escaping Print) -> Operation {
  BlockOperation {
    print("sync \(number)")
    later { print("async \(number)") }
  }
}

func completionJob(_ number: Int, later: @escaping Work, print: @escaping Print) -> Operation {
  CompletionOperation { done in
    print("sync \(number)")
    later {
      print("async \(number)")
      done()
    }
  }
}
