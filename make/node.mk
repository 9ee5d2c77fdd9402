# The Node adapter. The example's packages are also those of the adapter's tests and linters.
NODE_EXAMPLE := examples/tracing/typescript
NODE_PACKAGES := $(NODE_EXAMPLE)/node_modules/.package-lock.json
NODE_BIN := $(NODE_EXAMPLE)/node_modules/.bin

.PHONY: lint-node test-deps-node

lint: lint-node
test-deps: test-deps-node

lint-node: $(NODE_PACKAGES)
	$(NODE_BIN)/tsc -p $(NODE_EXAMPLE)
	$(NODE_BIN)/tsc -p app/apphost/web
	$(NODE_BIN)/eslint -c $(NODE_EXAMPLE)/eslint.config.js $(NODE_EXAMPLE) internal/core/adapters/node internal/core/adapters/testdata/node \
		app/apphost

test-deps-node: $(NODE_PACKAGES)

$(NODE_PACKAGES): $(NODE_EXAMPLE)/package-lock.json
	@scripts/system-packages node=nodejs npm=npm
	cd $(NODE_EXAMPLE) && npm ci --no-audit --no-fund --ignore-scripts --loglevel=error
