version: "2"
linters:
  default: standard
  enable:
    - bodyclose
    - depguard
    - errorlint
    - gocritic
    - misspell
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usetesting
  settings:
    misspell:
      ignore-rules: [cancelled, cancelling, ect] # "CONN ECT" marks where a command may be cut short
    errcheck:
      # A bufio.Writer keeps its first error, and Flush returns it.
      exclude-functions: ["(*bufio.Writer).WriteByte", "(*bufio.Writer).WriteString"]
    gocritic:
      # It takes the test for an abbreviation, HasPrefix("-silent", arg), for a slip.
      disabled-checks: [argOrder]
    nolintlint:
      require-explanation: true
      require-specific: true
    depguard:
      # The layers of docs/architecture.md. Each may import itself and those above it here.
      rules:
        vocabulary:
          list-mode: lax
          files:
            - "**/internal/ora/**"
            - "**/internal/value/**"
            - "**/internal/ast/**"
            - "**/internal/clock/**"
            - "**/internal/calendar/**"
            - "**/internal/alert/**"
            - "**/internal/background/**"
            - "**/internal/govalue/**"
            - "**/internal/session/**"
            - "**/stats/**"
            - "!**/internal/session/rehearsal/**"
            - "!$test"
          deny: [{pkg: github.com/aqsh-db/aqsh/, desc: it is in a higher layer than vocabulary}]
          allow:
            - github.com/aqsh-db/aqsh/internal/ora
            - github.com/aqsh-db/aqsh/internal/value
            - github.com/aqsh-db/aqsh/internal/ast
            - github.com/aqsh-db/aqsh/internal/clock
            - github.com/aqsh-db/aqsh/internal/calendar
            - github.com/aqsh-db/aqsh/internal/alert
            - github.com/aqsh-db/aqsh/internal/background
            - github.com/aqsh-db/aqsh/internal/govalue
            - github.com/aqsh-db/aqsh/internal/session
            - github.com/aqsh-db/aqsh/stats
        storage:
          list-mode: lax
          files:
            - "**/internal/store/**"
            - "**/internal/txn/**"
            - "!$test"
          deny: [{pkg: github.com/aqsh-db/aqsh/, desc: it is in a higher layer than storage}]
          allow:
            - github.com/aqsh-db/aqsh/internal/ora
            - github.com/aqsh-db/aqsh/internal/value
            - github.com/aqsh-db/aqsh/internal/ast
            - github.com/aqsh-db/aqsh/internal/clock
            - github.com/aqsh-db/aqsh/internal/calendar
            - github.com/aqsh-db/aqsh/internal/alert
            - github.com/aqsh-db/aqsh/internal/background
            - github.com/aqsh-db/aqsh/internal/govalue
            - github.com/aqsh-db/aqsh/internal/session
            - github.com/aqsh-db/aqsh/stats
            - github.com/aqsh-db/aqsh/internal/store
            - github.com/aqsh-db/aqsh/internal/txn
        data:
          list-mode: lax
          files:
            - "**/catalog/**"
            - "**/engine/**"
            - "**/internal/table/**"
            - "**/internal/unit/**"
            - "**/internal/state/**"
            - "**/internal/backup/**"
            - "!$test"
          deny: [{pkg: github.com/aqsh-db/aqsh/, desc: it is in a higher layer than data}]
          allow:
            - github.com/aqsh-db/aqsh/internal/ora
            - github.com/aqsh-db/aqsh/internal/value
            - github.com/aqsh-db/aqsh/internal/ast
            - github.com/aqsh-db/aqsh/internal/clock
            - github.com/aqsh-db/aqsh/internal/calendar
            - github.com/aqsh-db/aqsh/internal/alert
            - github.com/aqsh-db/aqsh/internal/background
            - github.com/aqsh-db/aqsh/internal/govalue
            - github.com/aqsh-db/aqsh/internal/session
            - github.com/aqsh-db/aqsh/stats
            - github.com/aqsh-db/aqsh/internal/store
            - github.com/aqsh-db/aqsh/internal/txn
            - github.com/aqsh-db/aqsh/internal/backup
            - github.com/aqsh-db/aqsh/catalog
            - github.com/aqsh-db/aqsh/engine
            - github.com/aqsh-db/aqsh/internal/table
            - github.com/aqsh-db/aqsh/internal/unit
            - github.com/aqsh-db/aqsh/internal/state
        language:
          list-mode: lax
          files:
            - "**/parser/**"
            - "**/internal/expr/**"
            - "**/internal/query/**"
            - "**/internal/ddl/**"
            - "**/internal/security/**"
            - "**/internal/builtin/**"
            - "**/internal/jsonlines/**"
            - "**/internal/verify/**"
            - "!**/aqtest/**"
            - "!$test"
          deny: [{pkg: github.com/aqsh-db/aqsh/, desc: it is in a higher layer than language}]
          allow:
            - github.com/aqsh-db/aqsh/internal/ora
            - github.com/aqsh-db/aqsh/internal/value
            - github.com/aqsh-db/aqsh/internal/ast
            - github.com/aqsh-db/aqsh/internal/clock
            - github.com/aqsh-db/aqsh/internal/calendar
            - github.com/aqsh-db/aqsh/internal/alert
            - github.com/aqsh-db/aqsh/internal/background
            - github.com/aqsh-db/aqsh/internal/govalue
            - github.com/aqsh-db/aqsh/internal/session
            - github.com/aqsh-db/aqsh/stats
            - github.com/aqsh-db/aqsh/internal/store
            - github.com/aqsh-db/aqsh/internal/txn
            - github.com/aqsh-db/aqsh/internal/backup
            - github.com/aqsh-db/aqsh/catalog
            - github.com/aqsh-db/aqsh/engine
            - github.com/aqsh-db/aqsh/internal/table
            - github.com/aqsh-db/aqsh/internal/unit
            - github.com/aqsh-db/aqsh/internal/state
            - github.com/aqsh-db/aqsh/parser
            - github.com/aqsh-db/aqsh/internal/expr
            - github.com/aqsh-db/aqsh/internal/query
            - github.com/aqsh-db/aqsh/internal/ddl
            - github.com/aqsh-db/aqsh/internal/security
            - github.com/aqsh-db/aqsh/internal/builtin
            - github.com/aqsh-db/aqsh/internal/jsonlines
            - github.com/aqsh-db/aqsh/internal/verify
        sessions:
          list-mode: lax
          files:
            - "**/interp/**"
            - "**/internal/remote/**"
            - "**/internal/connect/**"
            - "**/internal/cluster/**"
            - "!$test"
          deny: [{pkg: github.com/aqsh-db/aqsh/, desc: it is in a higher layer than sessions}]
          allow:
            - github.com/aqsh-db/aqsh/internal/ora
            - github.com/aqsh-db/aqsh/internal/value
            - github.com/aqsh-db/aqsh/internal/ast
            - github.com/aqsh-db/aqsh/internal/clock
            - github.com/aqsh-db/aqsh/internal/calendar
            - github.com/aqsh-db/aqsh/internal/alert
            - github.com/aqsh-db/aqsh/internal/background
            - github.com/aqsh-db/aqsh/internal/govalue
            - github.com/aqsh-db/aqsh/internal/session
            - github.com/aqsh-db/aqsh/stats
            - github.com/aqsh-db/aqsh/internal/store
            - github.com/aqsh-db/aqsh/internal/txn
            - github.com/aqsh-db/aqsh/internal/backup
            - github.com/aqsh-db/aqsh/catalog
            - github.com/aqsh-db/aqsh/engine
            - github.com/aqsh-db/aqsh/internal/table
            - github.com/aqsh-db/aqsh/internal/unit
            - github.com/aqsh-db/aqsh/internal/state
            - github.com/aqsh-db/aqsh/parser
            - github.com/aqsh-db/aqsh/internal/expr
            - github.com/aqsh-db/aqsh/internal/query
            - github.com/aqsh-db/aqsh/internal/ddl
            - github.com/aqsh-db/aqsh/internal/security
            - github.com/aqsh-db/aqsh/internal/builtin
            - github.com/aqsh-db/aqsh/internal/jsonlines
            - github.com/aqsh-db/aqsh/internal/verify
            - github.com/aqsh-db/aqsh/interp
            - github.com/aqsh-db/aqsh/internal/remote
            - github.com/aqsh-db/aqsh/internal/connect
            - github.com/aqsh-db/aqsh/internal/cluster
        badger-stays-in-the-store:
          files: ["!**/internal/store/**"]
          deny:
            - pkg: github.com/dgraph-io/badger
              desc: only internal/store touches Badger
        the-driver-stays-light:
          files: ["**/driver/*.go", "!$test"]
          deny:
            - {pkg: github.com/chzyer/readline, desc: a program that imports the driver must not link it}
            - {pkg: github.com/prometheus, desc: only driver/metrics may link it}
            - {pkg: github.com/jackc/pgx, desc: a program that imports the driver must not link it}
            - {pkg: github.com/aqsh-db/aqsh/internal/shell, desc: it links readline}
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
