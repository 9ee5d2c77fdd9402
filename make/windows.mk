# Runs the tests that concern Windows under Wine. It takes minutes the first time, so CI only vets them.
.PHONY: test-windows vet-systems

test-windows:
	@scripts/system-packages wine=wine wine64 x86_64-w64-mingw32-gcc=gcc-mingw-w64-x86-64
	scripts/test-windows $(TOOLS)

# The window needs cgo, and the benchmarks need Linux.
vet-systems:
	packages=$$(go list ./... | grep -Ev '^mcploupe(/views.*|/e2e|/internal/dev/bench.*)?$$') && \
		for system in darwin windows; do GOOS=$$system CGO_ENABLED=0 go vet $$packages || exit 1; done
