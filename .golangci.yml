version: "2"

linters:
  default: standard
  enable: [depguard, misspell, nolintlint, revive, unconvert]
  settings:
    depguard:
      rules:
        toolkit-only-in-views:
          files: ["$all", "!**/views/**"]
          deny:
            - { pkg: fyne.io, desc: only views imports the toolkit }
            - { pkg: github.com/sqweek/dialog, desc: only views imports the toolkit }
        core-knows-no-application:
          files: ["**/core/**", "**/internal/**"]
          deny:
            - { pkg: mcploupe/app, desc: "imports point one way: views and cli, app, core" }
            - { pkg: mcploupe/cli, desc: "imports point one way: views and cli, app, core" }
            - { pkg: mcploupe/views, desc: "imports point one way: views and cli, app, core" }
        front-ends-are-not-imported:
          files: ["**/app/**", "**/cli/**"]
          deny:
            - { pkg: mcploupe/cli, desc: only main imports a front end }
            - { pkg: mcploupe/views, desc: only main imports a front end }
  exclusions:
    rules:
      # These helpers assert, and return the error only for a closer look.
      - { linters: [errcheck], path: _test\.go, source: '^\s*(wantKind|s\.fails)\(' }

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

run:
  timeout: 10m
  relative-path-mode: gomod
