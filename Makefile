VERSION   ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64
DIST      ?= dist
FUZZTIME  ?= 2m
# The commit of the last release, for `make breaking`.
RELEASE   ?= 1eac349
# Optional material that may not be committed: real manifests, OSM's patch.nu and the conformance runner.
SHARED    ?= $(abspath ../shared)

PROGRAMS := ./server/cmd/krmd ./client/cmd/krmctl
BUILD    := CGO_ENABLED=0 go build -trimpath -ldflags '-s -w -X main.version=$(VERSION)'
BUF      := go tool -modfile=proto/tools/go.mod buf
LINT     := go tool -modfile=.ci/lint/go.mod golangci-lint
KINDS    := service/internal/kube/schema/generate
BROWSER  := tests/browser
NPM_DONE := $(BROWSER)/node_modules/.package-lock.json
TAGS     := e2e,load

export PATH := $(CURDIR)/.tools/bin:$(PATH)

.PHONY: help run build test race lint jslint generate breaking tools e2e load conformance bench fuzz image dist clean

help: ## List the targets
	@sed -n 's/^\([a-z0-9]*\):.*## /\1\t/p' Makefile | expand -t 14

run: ## Serve REST on 127.0.0.1:8080 and gRPC on 127.0.0.1:9090
	go run ./server/cmd/krmd $(ARGS)

build: ## Build krmd and krmctl into bin/
	$(BUILD) -o bin/ $(PROGRAMS)

# The test cache cannot see that some tests build the programs, hence -count=1.
test: ## Run the tests that need only Go
	go test -count=1 ./...

race: ## The same with the race detector, which needs a C compiler
	go test -count=1 -race ./...

lint: ## Check the Go code and the protos
	go vet -tags $(TAGS) ./...
	$(LINT) run --build-tags $(TAGS)
	go vet -C $(KINDS) .
	lint=$$(go tool -n -modfile=.ci/lint/go.mod golangci-lint) && cd $(KINDS) && "$$lint" run
	$(BUF) lint
	$(BUF) format --diff --exit-code

jslint: $(NPM_DONE) ## Check the playground's JavaScript and its types, with Node.js
	$(BROWSER)/node_modules/.bin/eslint --config $(BROWSER)/eslint.config.js server/internal/playground $(BROWSER)
	$(BROWSER)/node_modules/.bin/tsc --project $(BROWSER)/tsconfig.page.json
	$(BROWSER)/node_modules/.bin/tsc --project $(BROWSER)/tsconfig.json

$(NPM_DONE): $(BROWSER)/package-lock.json
	cd $(BROWSER) && npm ci --no-audit --no-fund

generate: ## Regenerate the stubs, the gateway, the OpenAPI file and the table of kinds
	$(BUF) generate --template proto/buf.gen.yaml
	go run -C $(KINDS) . ../kinds.txt

breaking: ## Check that docs/changelog.md names each break of the protos and the Go packages since RELEASE
	.ci/breaking $(RELEASE)

tools: ## Install what e2e and bench need into .tools/, with micromamba and Go
	micromamba create --yes --quiet --prefix $(CURDIR)/.tools --channel conda-forge \
		nushell=0.101.0 go-yq kustomize grpcurl jq kubernetes-client kubernetes-server etcd go-sops age flux kubernetes-helm=4
	CGO_ENABLED=0 go build -modfile=.ci/kpt/go.mod -o .tools/bin/kpt github.com/GoogleContainerTools/kpt
	CGO_ENABLED=0 go build -modfile=.ci/kubeconform/go.mod -o .tools/bin/kubeconform github.com/yannh/kubeconform/cmd/kubeconform
	CGO_ENABLED=0 go build -modfile=.ci/dyff/go.mod -o .tools/bin/dyff github.com/homeport/dyff/cmd/dyff
	go -C tests/e2e/testdata/generated-client tool oapi-codegen -version

e2e: $(NPM_DONE) ## Test with real programs: those of `make tools`, and curl, git, python3, buildah, node, zsh and chromium
	SHARED=$(SHARED) go test -count=1 -tags e2e -timeout 30m ./tests/e2e

load: ## Test failover and overload on loopback (Linux, about 4 GB of memory)
	go test -count=1 -tags load -v ./tests/load

conformance: ## Run the conformance runner in SHARED against a real krmd
	SHARED=$(SHARED) go test -count=1 -tags e2e -v -run Conformance ./tests/e2e

bench: ## Measure beside kyaml, yq, kubeconform, dyff and, if SHARED has it, patch.nu (ARGS=-full takes longer)
	go run ./tests/bench -manifests '$(wildcard $(SHARED)/public/manifests)' -patch-nu '$(wildcard $(SHARED)/peers/patch.nu)' $(ARGS)

fuzz: ## Run each fuzz target for FUZZTIME
	@git grep -E -o '^func Fuzz[A-Za-z]+' -- '*_test.go' | while IFS=': ' read -r file _ target; do \
		go test "./$$(dirname $$file)" -run '^$$' -fuzz "^$$target\$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 2s || exit 1; \
	done

image: ## Build the image krmd:VERSION with BUILDER (docker build, or buildah build)
	GOOS=linux $(BUILD) -o $(DIST)/image/ $(PROGRAMS)
	$(or $(BUILDER),docker build) --file deploy/Dockerfile --tag krmd:$(VERSION) $(DIST)/image

dist: ## Build release archives and their checksums into dist/
	@set -e; for platform in $(PLATFORMS); do \
		os=$${platform%/*}; arch=$${platform#*/}; name=krmd_$(VERSION)_$${os}_$$arch; echo $(DIST)/$$name.tar.gz; \
		GOOS=$$os GOARCH=$$arch $(BUILD) -o $(DIST)/$$name/ $(PROGRAMS); \
		tar -C $(DIST) -czf $(DIST)/$$name.tar.gz $$name; \
		rm -r $(DIST)/$$name; \
	done
	cd $(DIST) && $(if $(shell command -v sha256sum),sha256sum,shasum -a 256) krmd_$(VERSION)_*.tar.gz > SHA256SUMS

clean: ## Remove what the other targets built
	rm -rf bin dist .tools $(BROWSER)/node_modules
