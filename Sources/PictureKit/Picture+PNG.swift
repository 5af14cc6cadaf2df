import Foundation

/// The data is not a PNG file of the kind that `Picture` writes.
public struct UnreadablePicture: Error, Equatable, CustomStringConvertible {
  public let description: String
}

// Foundation has no deflate on Linux, so the pixels go into stored (uncompressed) blocks, which
// every PNG reader accepts.
extension Picture {
  private static let signature: [UInt8] = [0x89, 0x50, 0x4E, 0x47, 0x0D, 0x0A, 0x1A, 0x0A]
  /// Eight bits a channel, RGB, and no filtering or interlacing.
  private static let format: [UInt8] = [8, 2, 0, 0, 0]
  private static let blockSize = 65_535

  private static let lock = NSLock()
  nonisolated(unsafe) private static var decodings: Int = 0

  /// How often ``init(png:)`` has been called. It lets a check see when an answer decodes.
  public static var decodingCount: Int { lock.withLock { decodings } }

  /// The picture as a PNG file.
  public var png: Data {
    let rowSize = width * 3
    var rows: [UInt8] = []
    for y in 0..<height { rows += [0] + bytes[y * rowSize..<(y + 1) * rowSize] }
    var stream: [UInt8] = [0x78, 0x01]
    for start in stride(from: 0, to: rows.count, by: Self.blockSize) {
      let size = min(Self.blockSize, rows.count - start)
      stream += [start + size == rows.count ? 1 : 0]
      stream += [size.byte, (size >> 8).byte, (~size).byte, (~size >> 8).byte]
      stream += rows[start..<start + size]
    }
    stream += bigEndian(adler32(rows, count: rows.count))
    let header = bigEndian(width) + bigEndian(height) + Self.format
    let chunks = [chunk("IHDR", header), chunk("IDAT", stream), chunk("IEND", [])]
    return Data(chunks.reduce(Self.signature, +))
  }

  /// Reads a file that ``png`` wrote. Compressed PNG files from elsewhere are refused.
  public init(png: Data) throws {
    Self.lock.withLock { Self.decodings += 1 }
    let file = [UInt8](png)
    guard file.starts(with: Self.signature) else {
      throw UnreadablePicture(description: "not a PNG file")
    }
    var position = 16
    func take(_ count: Int) throws -> ArraySlice<UInt8> {
      guard count <= file.count - position else {
        throw UnreadablePicture(description: "the PNG file is cut short")
      }
      position += count
      return file[position - count..<position]
    }
    func number(_ bytes: some Sequence<UInt8>) -> Int {
      bytes.reduce(0) { total, byte in total << 8 | byte.int }
    }
    let foreign = UnreadablePicture(description: "only uncompressed RGB PNG files can be read")

    let width = number(try take(4))
    let height = number(try take(4))
    guard try take(5).elementsEqual(Self.format), try take(12).suffix(4).elementsEqual("IDAT".utf8),
      (1...65_535).contains(width), (1...65_535).contains(height)
    else { throw foreign }
    _ = try take(2)
    var rows: [UInt8] = []
    var flags = 0
    while flags == 0 {
      flags = number(try take(1))
      guard flags <= 1 else { throw foreign }
      rows += try take(number(try take(4).prefix(2).reversed()))
    }
    _ = try take(20)
    let stride = width * 3 + 1
    guard rows.count == stride * height else { throw foreign }
    var bytes: [UInt8] = []
    for y in 0..<height {
      guard rows[y * stride] == 0 else { throw foreign }
      bytes += rows[y * stride + 1..<(y + 1) * stride]
    }
    self.init(width: width, height: height, bytes: bytes)
  }
}

private func chunk(_ type: String, _ body: [UInt8]) -> [UInt8] {
  let named = Array(type.utf8) + body
  return bigEndian(body.count) + named + bigEndian(crc32(named, count: named.count, crcTable))
}

private func bigEndian(_ number: Int) -> [UInt8] {
  [24, 16, 8, 0].map { (number >> $0).byte }
}

private let crcTable: [Int] = (0..<256).map { (byte: Int) in
  var crc = byte
  for _ in 0..<8 { crc = crc.isMultiple(of: 2) ? crc / 2 : 0xEDB8_8320 ^ (crc / 2) }
  return crc
}

private func crc32(_ bytes: UnsafePointer<UInt8>, count: Int, _ table: UnsafePointer<Int>) -> Int {
  var crc = 0xFFFF_FFFF
  var index = 0
  while index < count {
    crc = table[(crc ^ bytes[index].int) & 255] ^ (crc / 256)
    index += 1
  }
  return crc ^ 0xFFFF_FFFF
}

private func adler32(_ bytes: UnsafePointer<UInt8>, count: Int) -> Int {
  var low = 1
  var high = 0
  var index = 0
  while index < count {
    low = (low + bytes[index].int) % 65_521
    high = (high + low) % 65_521
    index += 1
  }
  return high << 16 | low
}
