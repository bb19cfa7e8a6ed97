version: "2"

run:
  allow-parallel-runners: true

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

formatters:
  enable:
    - gofmt

linters:
  default: standard
  enable:
    - copyloopvar
    - depguard
    - errorlint
    - gocritic
    - intrange
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usetesting
    - wastedassign

  settings:
    errcheck:
      # These either cannot fail or keep their error for Flush.
      exclude-functions:
        - (*bufio.Writer).Write
        - (*bufio.Writer).WriteByte
        - (*bufio.Writer).WriteRune
        - (*bufio.Writer).WriteString
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln

    nolintlint:
      require-explanation: true
      require-specific: true

    usetesting:
      os-mkdir-temp: false # t.TempDir's path is too long for a unix socket

    # What a package must not know of. docs/architecture.md has the order of them all, and a test for it.
    # A name covers the packages below it, unless it ends in $.
    depguard:
      rules:
        readline:
          files: ["$all", "!**/repl/console/term/*.go"]
          deny:
            - { pkg: github.com/chzyer/readline, desc: only repl/console/term deals with readline }
        test-helpers:
          files: ["!$test"]
          deny:
            - { pkg: scansh/commands/redistest, desc: it is for tests }
            - { pkg: scansh/repl/tests/termtest, desc: it is for tests }
        foundations:
          files:
            - "**/engine/arena/*.go"
            - "**/engine/glob/*.go"
            - "**/commands/spool/*.go"
            - "**/commands/reply/*.go"
            - "!$test"
          deny:
            - { pkg: scansh/, desc: this package stands on no other }
        engine:
          files: ["**/engine/*.go", "**/engine/*/*.go", "!$test"]
          deny:
            - { pkg: scansh/commands, desc: the engine knows nothing of replies or syntax }
            - { pkg: scansh/highlight, desc: the engine knows nothing of terminals }
            - { pkg: scansh/history, desc: the engine knows nothing of the prompt }
            - { pkg: scansh/repl, desc: the engine knows nothing of the shell }
        commands:
          files: ["**/commands/*.go", "**/commands/*/*.go", "!$test"]
          deny:
            - { pkg: scansh/highlight, desc: commands know nothing of terminals }
            - { pkg: scansh/history, desc: commands know nothing of the prompt }
            - { pkg: scansh/repl, desc: commands know nothing of the shell }
        remote:
          files: ["**/repl/backend/remote/*.go", "!$test"]
          deny:
            - { pkg: scansh/engine, desc: a server has its own engine }
        backend:
          files: ["**/repl/backend/*.go", "**/repl/backend/remote/*.go", "!$test"]
          deny:
            - { pkg: scansh/highlight, desc: a backend prints nothing }
            - { pkg: scansh/repl/console/term, desc: a backend asks nothing }
        one-backend:
          files: ["**/repl/**/*.go", "!**/repl/cli/*.go", "!$test"]
          deny:
            - { pkg: scansh/repl/backend/remote, desc: ask what a backend can do and not which one it is }
        highlight:
          files: ["**/highlight/*.go", "!$test"]
          deny:
            - { pkg: scansh/history, desc: highlight only makes text }
            - { pkg: scansh/repl, desc: highlight does not know where its text goes }
        history:
          files: ["**/history/*.go", "!$test"]
          deny:
            - { pkg: scansh/engine, desc: history keeps lines and runs none }
            - { pkg: scansh/repl, desc: history knows nothing of the shell }
        walk:
          files: ["**/repl/session/walk/*.go", "!$test"]
          deny:
            - { pkg: scansh/highlight, desc: a walk prints nothing }
            - { pkg: scansh/repl/console/term, desc: a walk prints nothing }
        lesson:
          files: ["**/repl/learn/lesson/*.go", "!$test"]
          deny:
            - { pkg: scansh/repl/console/term, desc: a lesson runs the same without a terminal }
        term:
          files: ["**/repl/console/term/*.go", "!$test"]
          deny:
            - { pkg: scansh/commands, desc: the terminal knows nothing of Redis }
            - { pkg: scansh/engine, desc: the terminal knows nothing of Redis }
