version: "2"

linters:
  default: standard
  enable: [depguard, misspell, nolintlint, revive, unconvert]
  settings:
    depguard:
      rules:
        toolkit-only-in-views:
          files: ["$all", "!**/views/**", "!**/bench/empty/**"]
          deny:
            - { pkg: fyne.io, desc: only views imports the toolkit }
            - { pkg: github.com/sqweek/dialog, desc: only views imports the toolkit }
        base-knows-no-protocol:
          files: ["**/internal/base/**", "!$test"]
          list-mode: lax
          allow: [mcploupe/internal/base]
          deny:
            - { pkg: mcploupe/, desc: internal/base imports only itself }
        core-knows-no-application:
          files: ["**/core/**", "**/internal/**"]
          deny:
            - { pkg: mcploupe/app, desc: "imports point one way: views and cli, app, core, base" }
            - { pkg: mcploupe/cli, desc: "imports point one way: views and cli, app, core, base" }
            - { pkg: mcploupe/views, desc: "imports point one way: views and cli, app, core, base" }
        app-knows-no-front-end:
          files: ["**/app/**"]
          deny:
            - { pkg: mcploupe/cli, desc: only main imports a front end }
            - { pkg: mcploupe/views, desc: only main imports a front end }
        parts-do-not-import-the-whole:
          files: ["**/app/*/**", "**/cli/**"]
          deny:
            - { pkg: mcploupe/app$, desc: package app is the window's model; import the part that you need }
            - { pkg: mcploupe/views, desc: only main imports a front end }
        tools-are-not-shipped:
          files: ["$all", "!$test", "!**/internal/dev/**", "!**/internal/conformance/**"]
          deny:
            - { pkg: mcploupe/internal/dev, desc: internal/dev is for tests and benchmarks }
            - { pkg: mcploupe/internal/conformance, desc: internal/conformance is for make conformance }
            - { pkg: mcploupe/app/apptest, desc: app/apptest is for tests }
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
