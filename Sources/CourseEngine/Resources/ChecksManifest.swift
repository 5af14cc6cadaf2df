// swift-tools-version: 6.0

// The manifest with which SwiftPM builds an answer and its checks. Calls of these functions are
// added to its end.
import PackageDescription

let package = Package(name: "Checks", platforms: [.macOS(.v13)])

func dependencies(_ names: [String]) -> [Target.Dependency] { names.map { .target(name: $0) } }

@MainActor func support(_ name: String, imports: [String]) {
  package.targets.append(.target(name: name, dependencies: dependencies(imports)))
}

@MainActor func answer(_ name: String, in path: String, imports: [String]) {
  package.targets.append(
    .target(name: name, dependencies: dependencies(imports), path: path, packageAccess: false))
}

@MainActor func checks(_ name: String, imports: [String]) {
  package.targets.append(
    .testTarget(name: name, dependencies: dependencies(imports), packageAccess: false))
}
