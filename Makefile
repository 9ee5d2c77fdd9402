PEERS := internal/mcptest/testdata/npm
LINT_VERSION := v2.15.0
TOOLS := $(abspath $(shell go env GOCACHE)/../mcploupe-tools)
LINT := $(TOOLS)/$(LINT_VERSION)/golangci-lint

.PHONY: build run test conformance lint build-deps test-deps

build: build-deps
	go build -o bin/mcploupe .
	CGO_ENABLED=0 go build -o bin/mcploupe-cli ./cmd/mcploupe-cli

run: build-deps
	go build -o bin/mcploupe .
	bin/mcploupe $(ARGS)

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

build-deps:
	@scripts/system-packages gcc=gcc pkg-config=pkg-config libgl1-mesa-dev libgl1-mesa-dri xorg-dev libxkbcommon-dev libgtk-3-dev

test-deps: build-deps $(PEERS)/node_modules/.package-lock.json
	@scripts/system-packages Xvfb=xvfb xdotool=xdotool

$(PEERS)/node_modules/.package-lock.json: $(PEERS)/package-lock.json
	@scripts/system-packages node=nodejs npm=npm
	cd $(PEERS) && npm ci --no-audit --no-fund --ignore-scripts --loglevel=error

# ARGS="-only big -ours" measures one row, without the Inspector. docs/speed.md has the method.
.PHONY: bench
bench: build-deps $(PEERS)/node_modules/.package-lock.json
	@scripts/system-packages Xvfb=xvfb chromium=chromium
	node22=$$(scripts/node22 $(TOOLS)) && go run ./internal/bench -node "$$node22" $(ARGS)
