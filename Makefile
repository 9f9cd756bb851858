# Go fetches this toolchain by itself. GoMLX needs both settings: without SIMD,
# models run many times slower.
export GOTOOLCHAIN := go1.27.3
export GOEXPERIMENT := simd
export CGO_ENABLED := 0

PREFIX ?= $(HOME)/.local
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo devel)
BUILD = go build -trimpath -ldflags '-s -w -X yuyi/internal/workbench.version=$(VERSION)'
PLATFORMS ?= linux/amd64 linux/arm64 darwin/arm64 darwin/amd64 windows/amd64
LINT_VERSION := v2.16.0
LINT := .tools/$(LINT_VERSION)/golangci-lint

.DEFAULT_GOAL := build
.PHONY: toolchain build gpu install dist reference vulnerabilities demo bench test test-padded fuzz test-slurm browser-tools lint lint-scripts clean

# An older Go ignores GOTOOLCHAIN, and fails with a message that does not say so.
toolchain:
	@go version | grep -q $(GOTOOLCHAIN) || { echo 'yuyi needs Go 1.21 or later, which fetches $(GOTOOLCHAIN): https://go.dev/dl/' >&2; exit 1; }

build: toolchain
	$(BUILD) -o bin/yuyi ./cmd/yuyi

# See docs/gpu.md. XLA's plugin is loaded through cgo.
gpu: toolchain
	CGO_ENABLED=1 $(BUILD) -tags xla -o bin/yuyi-gpu ./cmd/yuyi

install: build
	mkdir -p '$(DESTDIR)$(PREFIX)/bin'
	install -m 755 bin/yuyi '$(DESTDIR)$(PREFIX)/bin/yuyi'
	@case ':$(PATH):' in *':$(PREFIX)/bin:'*) ;; *) echo 'Add $(PREFIX)/bin to your PATH.' ;; esac

# See docs/install.md. It needs GNU tar, zip and dpkg-deb.
dist: toolchain
	sh scripts/dist.sh '$(VERSION)' '$(PLATFORMS)' $(BUILD)

reference: toolchain
	go run ./cmd/release reference > docs/reference.md

vulnerabilities: toolchain
	go run golang.org/x/vuln/cmd/govulncheck@v1.11.0 ./cmd/yuyi

# A look-up installs WordNet from a local copy or from Princeton, if it can.
demo: build
	@bin/yuyi wordnet show bank --wordnet pwn30 >/dev/null || { \
		echo "Taking WordNet from Debian's packages instead." >&2; \
		folder=$$(sh scripts/debian-wordnet.sh .tools) && bin/yuyi wordnet add "$$folder" --id pwn30 >/dev/null; }
	bin/yuyi tag examples/river.txt

# See docs/speed.md.
PYTHON ?= python3
bench: build
	go run ./bench/suite -python '$(PYTHON)' -data '$(DATA)' -cwn '$(CWN)' -cases '$(value CASES)' -results '$(RESULTS)' $(BENCH_FLAGS)

test: toolchain
	RAPID_SEED=1 go test ./...

test-padded: toolchain
	RAPID_SEED=1 YUYI_DEVICE=cuda go test -tags padded ./internal/device ./internal/train ./internal/transformer/... ./internal/sense

# One instrumented build serves all targets.
FUZZ_TIME ?= 15s
fuzz: toolchain
	go test -c -fuzz . -o .tools/fuzz.test ./internal/fuzz
	cd internal/fuzz && for target in $$(../../.tools/fuzz.test -test.list '^Fuzz'); do \
		echo $$target; ../../.tools/fuzz.test -test.run '^$$' -test.fuzz "^$$target\$$" -test.fuzztime $(FUZZ_TIME) -test.fuzzminimizetime 100x -test.fuzzcachedir ../../.tools/fuzz || exit 1; \
	done

test-slurm: build
	scripts/test-slurm.sh bin/yuyi

# The web pages' tests are skipped without Chromium, and audit the pages only with axe-core.
browser-tools: .tools/axe/axe.min.js

.tools/axe/axe.min.js:
	mkdir -p $(@D)
	cd $(@D) && tar -xzf "$$(npm pack --silent axe-core@4.14.1)" --strip-components=1 package/axe.min.js

lint: $(LINT)
	$(LINT) run ./...
	go vet ./...
	$(LINT) run --build-tags padded ./internal/device
	CGO_ENABLED=1 $(LINT) run --build-tags xla ./internal/device

$(LINT):
	GOBIN='$(abspath $(dir $(LINT)))' go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION)

# The Python under bench/, and the shell scripts.
lint-scripts: .tools/python
	cd bench && ../.tools/python/bin/ruff check . && ../.tools/python/bin/mypy *.py peers
	shellcheck .ci/run scripts/*.sh

.tools/python:
	python3 -m venv $@ && $@/bin/pip install -q ruff==0.17.8 mypy==2.5.0 || { rm -rf $@; exit 1; }

clean:
	rm -rf bin dist .tools
