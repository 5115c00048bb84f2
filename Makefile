VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo unknown)
PREFIX ?= $(HOME)/.local
BUILD = CGO_ENABLED=0 go build -trimpath -ldflags "-s -w -X main.version=$(VERSION)"
PLATFORMS = darwin-arm64 darwin-amd64 linux-arm64 linux-amd64
# A count of inputs. Given a time, Go 1.26 may fail a target merely because that has run out.
FUZZTIME ?= 100000x
# The released commits, which `make compat` holds this one to. Ready binaries in RELEASES spare it their builds.
RELEASED = 5e2d746 7560371
RELEASES ?= $(RELEASED:%=bin/released/cg-%)
PAGES ?= testdata/site
# The seed of the property tests; 0 draws a new one.
export RAPID_SEED ?= 1

.PHONY: build demo example test lint compat soak fuzz bench install dist clean

build:
	$(BUILD) -o bin/cg ./cmd/cg

# Builds the example into gh-pages/.
example: build
	bin/cg site build

# With CLAUDE=1, your own Claude Code answers what you ask there.
demo: build
	$(BUILD) -o bin/demo ./internal/dev/demo
	bin/demo $(if $(filter 1,$(CLAUDE)),-claude claude)

# Tests run the binary, which the test cache knows nothing of: hence -count=1.
# The longest suites start first, so that none is left to run alone at the end.
test:
	@mkdir -p bin && rm -f bin/skipped
	CG_SKIPPED="$(CURDIR)/bin/skipped" go test -count=1 -timeout 45m $(TESTFLAGS) ./site ./assets ./internal/desk ./bot ./...
	@if [ -s bin/skipped ]; then sort -u bin/skipped; else echo "No suite was skipped."; fi

lint:
	golangci-lint run
	npm run --silent typecheck
	npm run --silent lint

bin/released/cg-%:
	mkdir -p bin/released/$* && git archive $* | tar -x -C bin/released/$*
	cd bin/released/$* && go build -o ../cg-$* ./cmd/cg

# Has each release make a project of the folders of pages in PAGES, and today's cg open it.
compat: $(RELEASES)
	go test -count=1 -timeout 2h -v -run TestReleased ./internal/dev/compat -args -releases "$(abspath $(RELEASES))" -pages "$(abspath $(PAGES))" $(COMPATFLAGS)

soak:
	CG_SOAK_SEEDS=1000 go test -count=1 -timeout 3h -run TestSimulation ./bot

# Left alone, Go spends most of a short run on shrinking the inputs that reach new code.
fuzz:
	@git grep -o '^func Fuzz[[:alnum:]]*' -- '*_test.go' | while IFS=': ' read -r file _ target; do \
		echo "$$file $$target"; \
		go test -run '^$$' -fuzz "^$$target\$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 200x "./$$(dirname $$file)" || exit; \
	done

# Every part runs, even after one has failed. A missed target fails none.
bench: build
	@status=0; \
	go test -p 1 -run '^$$' -bench . -benchtime 15x ./assets ./bot ./blocks || status=1; \
	go test -run '^$$' -bench . -benchtime 9x -timeout 30m ./internal/desk || status=1; \
	go run ./internal/dev/bench -cg bin/cg || status=1; \
	go run ./internal/dev/bench/drawn -cg bin/cg || status=1; \
	exit $$status

install: build
	mkdir -p "$(DESTDIR)$(PREFIX)/bin"
	install -m 755 bin/cg "$(DESTDIR)$(PREFIX)/bin/cg"
	@case ":$$PATH:" in *":$(PREFIX)/bin:"*) ;; *) echo "Add $(PREFIX)/bin to your PATH.";; esac

dist:
	rm -rf dist
	@for platform in $(PLATFORMS); do \
		name=cg-$(VERSION)-$$platform; echo "dist/$$name.tar.gz"; \
		GOOS=$${platform%-*} GOARCH=$${platform#*-} $(BUILD) -o dist/$$name/cg ./cmd/cg && \
		cp -R README.md CHANGELOG.md docs dist/$$name/ && tar -C dist -czf dist/$$name.tar.gz $$name && rm -r dist/$$name || exit; \
	done

clean:
	rm -rf bin dist
