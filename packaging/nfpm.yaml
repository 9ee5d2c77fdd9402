# scripts/package sets the variables.
name: mcploupe
version: ${VERSION}
arch: ${ARCH}
section: devel
priority: optional
maintainer: MCP Loupe
license: MIT
description: |-
  Desktop inspector for Model Context Protocol servers
  Calls a server's tools through forms, and shows every byte that crossed
  the wire. The same core runs as commands for scripts and CI.
depends:
  - ${LINKED}
  # The window loads these as it starts, so the linker does not know of them.
  - libglx-mesa0 | libglx-vendor
  - libx11-xcb1
  - libxcursor1
  - libxi6
  - libxinerama1
  - libxrandr2
  - libxrender1
  - libxxf86vm1
  - ca-certificates
  - hicolor-icon-theme
recommends:
  - xdg-utils # opens the browser for signing in
contents:
  - src: ${ROOT}/usr
    dst: /usr
    type: tree
    expand: true
