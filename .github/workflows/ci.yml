name: CI

on:
  push:
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    container:
      image: swift:6.3
      # bubblewrap makes namespaces, and Thread Sanitizer turns off address randomisation.
      options: --privileged
    steps:
      - uses: actions/checkout@v4
      - run: .ci/run

  macos:
    runs-on: macos-15
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - run: swift --version
      # What a student meets first, so that a failure further on doesn't hide it.
      - run: swift run Lesson04
      - run: swift run course doctor
      - run: .ci/run
