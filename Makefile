PEERS := internal/dev/mcptest/testdata/npm
LINT_VERSION := v2.15.0
TOOLS := $(abspath $(shell go env GOCACHE)/../mcploupe-tools)
LINT := $(TOOLS)/$(LINT_VERSION)/golangci-lint
NFPM_VERSION := v2.48.0
NFPM := $(TOOLS)/nfpm-$(NFPM_VERSION)/nfpm
APIDIFF_VERSION := v0.0.0-20261211212107-2c960c75c82f
APIDIFF := $(TOOLS)/apidiff-$(APIDIFF_VERSION)/apidiff
GOVULNCHECK_VERSION := v1.11.0
GOVULNCHECK := $(TOOLS)/govulncheck-$(GOVULNCHECK_VERSION)/govulncheck
export MCPLOUPE_TOOLS := $(TOOLS)
VERSION := $(shell scripts/app-field Version)
VERSION_FILE := internal/core/about/version.go
BUILD := go build -ldflags '-s -w'

.PHONY: build run test conformance lint check-api api-baseline govulncheck build-deps test-deps
.PHONY: install uninstall package package-windows package-macos package-commands package-deps check-install

build: build-deps $(VERSION_FILE)
	$(BUILD) -o bin/mcploupe .
	CGO_ENABLED=0 $(BUILD) -o bin/mcploupe-cli ./cmd/mcploupe-cli

run: build-deps $(VERSION_FILE)
	$(BUILD) -o bin/mcploupe .
	bin/mcploupe $(ARGS)

# A package below the root cannot embed FyneApp.toml. The file is committed, so that plain go build works.
$(VERSION_FILE): FyneApp.toml
	sed 's/^const Version = .*/const Version = "$(VERSION)"/' $@ >$@.new && mv $@.new $@

# The script reads PREFIX and DESTDIR, which make passes in the environment.
install: build
	@tree=$$(mktemp -d) && trap 'rm -rf "$$tree"' EXIT && scripts/stage "$$tree" && sh "$$tree/install"

uninstall:
	@packaging/install --remove

package: build package-deps
	scripts/package $(NFPM) dist

package-windows: $(VERSION_FILE)
	@scripts/system-packages x86_64-w64-mingw32-gcc=gcc-mingw-w64-x86-64 x86_64-w64-mingw32-g++=g++-mingw-w64-x86-64 icotool=icoutils zip=zip
	scripts/package-windows

package-macos: $(VERSION_FILE)
	scripts/package-macos

package-commands: $(VERSION_FILE)
	CGO_ENABLED=0 GOOS=darwin GOARCH=arm64 $(BUILD) -o dist/mcploupe-cli-$(VERSION)-macos-arm64 ./cmd/mcploupe-cli
	CGO_ENABLED=0 GOOS=darwin GOARCH=amd64 $(BUILD) -o dist/mcploupe-cli-$(VERSION)-macos-amd64 ./cmd/mcploupe-cli
	CGO_ENABLED=0 GOOS=windows GOARCH=amd64 $(BUILD) -o dist/mcploupe-cli-$(VERSION)-windows-amd64.exe ./cmd/mcploupe-cli

check-install: package-deps
	@scripts/system-packages desktop-file-validate=desktop-file-utils
	scripts/check-install $(NFPM) $(FASTMCP3)/bin/python

package-deps: $(NFPM)
	@scripts/system-packages dpkg-shlibdeps=dpkg-dev

$(NFPM):
	GOBIN=$(dir $(NFPM)) go install github.com/goreleaser/nfpm/v2/cmd/nfpm@$(NFPM_VERSION)

# MCPLOUPE_TEST_ALL makes a missing program a failure, not a skip. The seed keeps property tests repeatable.
test: test-deps
	node22=$$(scripts/node22 $(TOOLS)) && MCPLOUPE_NODE22=$$node22 MCPLOUPE_TEST_ALL=1 RAPID_SEED=1 go test -race -timeout 12m ./...

conformance: $(PEERS)/node_modules/.package-lock.json
	scripts/conformance

lint: build-deps $(LINT)
	@unformatted=$$(gofmt -l .); test -z "$$unformatted" || { echo "Not formatted by gofmt: $$unformatted"; exit 1; }
	$(LINT) run ./...

$(LINT):
	GOBIN=$(dir $(LINT)) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION)

check-api: $(APIDIFF)
	scripts/api $(APIDIFF) check

# Run this after adding to the API, so that check-api guards the additions too.
api-baseline: $(APIDIFF)
	scripts/api $(APIDIFF) renew

$(APIDIFF):
	GOBIN=$(dir $(APIDIFF)) go install golang.org/x/exp/cmd/apidiff@$(APIDIFF_VERSION)

# This downloads the Go vulnerability database, so it needs a network and CI does not run it.
govulncheck: build-deps $(GOVULNCHECK)
	$(GOVULNCHECK) ./...

$(GOVULNCHECK):
	GOBIN=$(dir $(GOVULNCHECK)) go install golang.org/x/vuln/cmd/govulncheck@$(GOVULNCHECK_VERSION)

build-deps:
	@scripts/system-packages gcc=gcc pkg-config=pkg-config libgl1-mesa-dev libgl1-mesa-dri xorg-dev libxkbcommon-dev libgtk-3-dev

test-deps: build-deps $(PEERS)/node_modules/.package-lock.json
	@scripts/system-packages Xvfb=xvfb xdotool=xdotool chromium=chromium

$(PEERS)/node_modules/.package-lock.json: $(PEERS)/package-lock.json
	@scripts/system-packages node=nodejs npm=npm
	cd $(PEERS) && npm ci --no-audit --no-fund --ignore-scripts --loglevel=error

# ARGS="-only big -ours" measures one row, without the Inspector. docs/speed.md has the method.
.PHONY: bench
bench: test-deps
	@scripts/system-packages Xvfb=xvfb chromium=chromium
	node22=$$(scripts/node22 $(TOOLS)) && go run ./internal/dev/bench -node "$$node22" $(ARGS)

# Each tracing adapter adds its tools to lint and test-deps.
include $(wildcard make/*.mk)
