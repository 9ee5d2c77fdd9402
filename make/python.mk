# The Python adapter: its linters, and the SDKs that its tests run.
PYTHON_LINT := $(TOOLS)/python-lint
FASTMCP2 := $(TOOLS)/fastmcp2
FASTMCP3 := $(TOOLS)/fastmcp3
PYTHON_SOURCES := internal/core/adapters/python examples/tracing/python
PYTHON_PEERS := internal/core/adapters/testdata/python internal/dev/bench/traced app/form/testdata/python cli/testdata
CONDA_CREATE := micromamba create -y -q --override-channels -c conda-forge -p

.PHONY: lint-python test-deps-python
lint: lint-python
test-deps: test-deps-python
check-install: $(FASTMCP3)/bin/fastmcp

# The example for mcp 2 is not type-checked, since conda-forge has no mcp 2.
lint-python: $(PYTHON_LINT)/bin/mypy $(FASTMCP3)/bin/fastmcp
	$(PYTHON_LINT)/bin/ruff check --config make/ruff.toml --no-cache $(PYTHON_SOURCES) $(PYTHON_PEERS)
	$(PYTHON_LINT)/bin/ruff format --config make/ruff.toml --no-cache --diff $(PYTHON_SOURCES) $(PYTHON_PEERS)
	$(PYTHON_LINT)/bin/mypy --strict --python-executable $(FASTMCP3)/bin/python --cache-dir $(PYTHON_LINT)/mypy-cache \
		--exclude server_mcp2.py $(PYTHON_SOURCES)

test-deps-python: $(FASTMCP2)/bin/fastmcp $(FASTMCP3)/bin/fastmcp

$(PYTHON_LINT)/bin/mypy:
	$(CONDA_CREATE) $(PYTHON_LINT) python=3.11 ruff=0.16.9 mypy=2.3.0

# Python 3.10 is the oldest that the SDKs run on.
$(FASTMCP2)/bin/fastmcp:
	$(CONDA_CREATE) $(FASTMCP2) python=3.10 fastmcp=2.14.3 mcp=1.28.1 pydantic=2.13.3

$(FASTMCP3)/bin/fastmcp:
	$(CONDA_CREATE) $(FASTMCP3) python=3.12 fastmcp=3.1.0 mcp=1.28.1 pydantic=2.14.1 uv=0.12.21
