# A tag such as v0.2.0 builds the packages and drafts a release. Run by hand, this only builds them.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  package:
    name: ${{ matrix.system }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    strategy:
      matrix:
        include:
          # The packages need a C library as new as the runner's.
          - { system: linux, runner: ubuntu-22.04, targets: package }
          - { system: windows, runner: ubuntu-24.04, targets: package-windows }
          - { system: macos, runner: macos-15, targets: package-macos package-commands }
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Check that the tag is the version in FyneApp.toml
        if: github.ref_type == 'tag'
        run: test "$GITHUB_REF_NAME" = "v$(scripts/app-field Version)"
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
          cache: false
      - run: make ${{ matrix.targets }}
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.system }}
          path: dist/
          if-no-files-found: error

  release:
    if: github.event_name == 'push'
    needs: package
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum -- mcploupe* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes SHA256SUMS mcploupe*
