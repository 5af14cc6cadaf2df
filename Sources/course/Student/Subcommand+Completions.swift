import Basics
import CourseEngine

extension Subcommand {
  static let completions = Subcommand(
    name: "completions", usage: "SHELL", count: 1...1, takes: .words(["bash", "zsh", "fish"]),
    summary: "Print what lets bash, zsh or fish complete course's words with Tab."
  ) { arguments in
    let completer = Completer(commands: subcommands.flatMap(\.value), ids: try Course.find().ids)
    let shell = arguments.plain[0]
    guard
      let script = ["bash": completer.bash, "zsh": completer.zsh, "fish": completer.fish][shell]
    else {
      throw CourseError("There are completions for bash, zsh and fish, but not for '\(shell)'.")
    }
    Console.verbatim(script)
    return true
  }
}

private struct Completer {
  let commands: [Subcommand]
  let ids: [String]

  private var names: String { commands.map(\.name).joined(separator: " ") }

  /// Where none of them fits, the shell offers files.
  private func words(after command: Subcommand) -> String {
    let plain =
      switch command.takes {
      case .exercises: ids.filter { $0.matches(#"^\w+$"#) }
      case .words(let words): words
      }
    return (plain + command.options.map(\.flag) + ["--help"]).joined(separator: " ")
  }

  var bash: String {
    let cases = commands.map { "    \($0.name)) words='\(words(after: $0))' ;;" }
    return """
      _course() {
        local words=''
        case "${COMP_WORDS[1]}" in
      \(cases.joined(separator: "\n"))
        esac
        if [ "$COMP_CWORD" = 1 ]; then words='\(names)'; fi
        COMPREPLY=($(compgen -W "$words" -- "${COMP_WORDS[COMP_CWORD]}"))
      }
      complete -o default -F _course course
      """
  }

  /// zsh expands the alias first, and then goes by the last part of the program's path.
  var zsh: String {
    let cases = commands.map { "    \($0.name)) compadd -- \(words(after: $0)) || _files ;;" }
    return """
      _course() {
        if (( CURRENT == 2 )); then compadd -- \(names); return; fi
        case "$words[2]" in
      \(cases.joined(separator: "\n"))
        esac
      }
      (( $+functions[compdef] )) || { autoload -Uz compinit && compinit; }
      compdef _course course
      """
  }

  var fish: String {
    let lines = commands.map {
      "complete -c course -n '__fish_seen_subcommand_from \($0.name)' -a '\(words(after: $0))'"
    }
    return (["complete -c course -f -n __fish_use_subcommand -a '\(names)'"] + lines)
      .joined(separator: "\n")
  }
}
