SHELL := bash
.SHELLFLAGS := -euo pipefail -c
.DEFAULT_GOAL := help

VERSION ?= 0.3.0
IMG ?= hostfence:$(VERSION)
GATEWAY_IMG ?= hostfence-gateway:$(VERSION)
BUNDLE_IMG ?= hostfence-bundle:$(VERSION)
# The gateway's base. Its version is the one that the tests install.
NGINX_IMG ?= nginxinc/nginx-unprivileged:1.31.1-alpine
ARCHES ?= amd64 arm64
REPLICAS ?= 1
MANAGER_ARGS ?=
GATEWAY_ARGS ?=
HTTP_PORT ?= 18080
HTTPS_PORT ?= 18443
# The longest suites come first, so that none is left to run alone.
PACKAGES ?= ./test/install ./test/tenants ./test/outage ./test/cli ./test/routeservices ./test/ownership ./test/gateway ./test/settings ./test/sharedgateway ./test/integration ./... ./test/browser
TEST_FLAGS ?=
TESTS ?=
KUBECTL ?= kubectl
LAST_RELEASE := 612dd57
MODULE := github.com/hostfence/hostfence

.PHONY: help
help: ## List the targets.
	@awk -F ':.*## ' '/^##@/ { printf "\n%s\n", substr($$0, 5) } /^[a-z0-9-]+:.*## / { printf "  %-16s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

##@ Try it

.PHONY: demo
demo: build ## Show hostfence at work on a real API server, then clean up.
	@go run ./hack/demo

.PHONY: dev
dev: build bin/dev ## Start a fresh local control plane in the background. Takes REPLICAS, MANAGER_ARGS, GATEWAY_ARGS, HTTP_PORT and HTTPS_PORT.
	@bin/dev -replicas $(REPLICAS) -http-port $(HTTP_PORT) -https-port $(HTTPS_PORT) -gateway-args="$(GATEWAY_ARGS)" start $(MANAGER_ARGS)

.PHONY: dev-stop
dev-stop: ## Stop the local control plane.
	@if [ -e .dev/launcher.pid ]; then [ -x bin/dev ] || $(MAKE) -s bin/dev; bin/dev stop; fi

##@ Build

# With cgo, kustomize's support for Go plugins keeps the linker from dropping unused code: 20 MB in all.
NO_GO_PLUGINS := kustomize_disable_go_plugin_support

.PHONY: build
build: ## Build bin/hostfence.
	go build -tags $(NO_GO_PLUGINS) -o bin/hostfence ./cmd/hostfence

.PHONY: generate
generate: bin/controller-gen ## Generate the deepcopy methods.
	bin/controller-gen object paths=./api/... paths=./internal/gateway/certmanager

# The gateway has a role of its own. Every other package under controllers/ runs in the manager.
MANAGER_CONTROLLERS = $(filter-out ./controllers/gateway/%,$(sort $(dir $(shell find ./controllers -name '*.go'))))

.PHONY: manifests
manifests: bin/controller-gen ## Generate the CRDs, RBAC roles and webhook configurations.
	go run ./hack/sources
	bin/controller-gen crd paths=./api/... output:crd:dir=config/crd
	bin/controller-gen rbac:roleName=hostfence-manager \
		paths=./api/... $(addprefix paths=,$(MANAGER_CONTROLLERS)) paths=./webhooks/... paths=./internal/... \
		output:rbac:dir=config/rbac
	go run ./hack/webhooks
	bin/controller-gen rbac:roleName=hostfence-gateway paths=./controllers/gateway/... paths=./internal/inventory/watch output:rbac:dir=config/gateway

.PHONY: chart
chart: ## Copy config/ into the Helm chart.
	go run ./hack/chart

.PHONY: picture
picture: ## Take the README's picture of the report. With VIEWS=FOLDER, also the whole page in light, dark, narrow and print.
	go build -C test/browser -ldflags=-s -o "$(CURDIR)/bin/picture" ./picture
	bin/picture -o docs/report.png -views "$(VIEWS)"

.PHONY: fmt
fmt: ## Format the Go code.
	go fmt ./...

##@ Release

.PHONY: build-installer
build-installer: bin/kustomize ## Write dist/install.yaml and dist/gateway.yaml. Takes IMG and GATEWAY_IMG.
	hack/build-installer.sh default "$(IMG)" dist/install.yaml
	hack/build-installer.sh gateway "$(GATEWAY_IMG)" dist/gateway.yaml

.PHONY: bundle
bundle: bin/kustomize ## Generate the OLM bundle in bundle/. Takes VERSION and IMG.
	bin/kustomize build config/base | go run ./hack/bundle -version "$(VERSION)" -image "$(IMG)" generate

.PHONY: bundle-validate
bundle-validate: ## Run OLM's and OperatorHub's validators on bundle/. `make verify` compares it with config/.
	go run ./hack/bundle validate

RELEASE = go run ./hack/release -version "$(VERSION)" -arches "$(ARCHES)" \
	-image "$(IMG)" -gateway-image "$(GATEWAY_IMG)" -bundle-image "$(BUNDLE_IMG)"

.PHONY: release
release: build-installer bundle ## Write all that a version publishes into dist/. Takes IMG, GATEWAY_IMG, BUNDLE_IMG, NGINX_IMG and ARCHES.
	$(RELEASE) -nginx-image "$(NGINX_IMG)" -everything

.PHONY: image
image: ## Write the manager's and the bundle's images into dist/ as OCI archives. Takes VERSION, IMG, BUNDLE_IMG and ARCHES.
	$(RELEASE)
	@grep -qxF "    containerImage: $(IMG)" bundle/manifests/hostfence.clusterserviceversion.yaml || \
		echo "Warning: the bundle does not install $(IMG). To publish it, run make bundle image with the same IMG and VERSION." >&2

##@ Deploy to the cluster of kubectl's current context

.PHONY: install
install: ## Install the CRDs.
	"$(KUBECTL)" apply --server-side --kustomize config/crd

.PHONY: uninstall
uninstall: build ## Delete the CRDs, every Tenant and all that it gave. Namespaces stay. Remove the manager first.
	bin/hostfence uninstall --yes

.PHONY: deploy
deploy: build-installer ## Install hostfence from config/default. Takes IMG.
	"$(KUBECTL)" apply --server-side --filename dist/install.yaml

.PHONY: undeploy
undeploy: ## Remove hostfence, and then do as uninstall does.
	"$(KUBECTL)" delete deployment hostfence-manager --namespace hostfence-system --ignore-not-found
	$(MAKE) --no-print-directory uninstall
	"$(KUBECTL)" delete --kustomize config/default --ignore-not-found

##@ Check

# Goes before a command that runs suites. Their processes wake each other all the time. On Linux, timers that may be
# a millisecond late and the batch policy save many of those switches.
THRIFTY := { echo 1000000 >/proc/self/timerslack_ns; } 2>/dev/null || true; \
	env GOGC=300 ETCD_UNSAFE_NO_FSYNC=true $(shell chrt --batch 0 true 2>/dev/null && echo chrt --batch 0)
SUITES := $(MODULE)/(test|hack)/
# test/browser is a module of its own, which `go list` does not see from here.
BROWSER_PACKAGE = $(filter ./test/browser%,$(PACKAGES))
OUR_PACKAGES = $(filter-out $(BROWSER_PACKAGE),$(PACKAGES))

# Suites get -count=1, because the test cache does not see the programs that they start. Four run at a time, because
# each often waits. Their binaries stay in bin/suites, so that an unchanged one is not linked again.
.PHONY: test
test: build ## Run every test that needs no container engine. Takes PACKAGES and TEST_FLAGS.
	@packages=$(if $(OUR_PACKAGES),$$(go list -f '{{if or .TestGoFiles .XTestGoFiles}}{{.ImportPath}}{{end}}' $(OUR_PACKAGES))); \
	$(if $(BROWSER_PACKAGE),,: "$${packages:?PACKAGES names no package with tests}";) failed=0; \
	if units=$$(grep -vE '$(SUITES)|^$$' <<<"$$packages"); then go test $$units $(TEST_FLAGS) || failed=1; fi; \
	if suites=$$(grep -E '$(SUITES)' <<<"$$packages"); then export HOSTFENCE_BUILT=true; \
		$(THRIFTY) go test -count=1 -p 4 -timeout 20m -ldflags=-s -o bin/suites/ $$suites $(TEST_FLAGS) || failed=1; \
	fi; \
	$(if $(BROWSER_PACKAGE),go test -C test/browser -count=1 -ldflags=-s . $(TEST_FLAGS) || failed=1;) \
	exit $$failed

# Under -race a suite builds the manager with -race too, and fails on a race in its log.
.PHONY: test-race
test-race: ## Run the packages that share state, and the races of test/ownership with their managers, under the race detector. Needs a C compiler.
	go test -race ./internal/inventory/... ./internal/ownership/reservation ./internal/gateway/routeservice
	$(THRIFTY) go test -race -count=1 ./test/ownership -ginkgo.label-filter=race -pairs=50

.PHONY: test-oldest
test-oldest: ## Run `make test` on Kubernetes 1.31, the oldest that is supported. Needs micromamba.
	[ -d bin/conda-1.31 ] || micromamba create --yes --quiet --prefix "$(CURDIR)/bin/conda-1.31" -c conda-forge kubernetes-server=1.31 kubernetes-client=1.31 etcd
	KUBEBUILDER_ASSETS="$(CURDIR)/bin/conda-1.31/bin" $(MAKE) --no-print-directory test

.PHONY: test-quota
test-quota: ## Race 200 Pods for one budget in 20 rounds, and count those that were refused although they fitted.
	go test -count=1 ./test/quota -v -ginkgo.v -ginkgo.focus='200 Pods' -rounds=20

.PHONY: test-upgrade
test-upgrade: build ## Follow docs/operate/install.md for each installer, with the last release's own manager running. Needs git history. Takes TEST_FLAGS.
	source=$$(mktemp -d); trap 'rm -rf "$$source"' EXIT; \
	git archive $(LAST_RELEASE) | tar -x -C "$$source"; \
	go build -C "$$source" -o "$(CURDIR)/bin/hostfence-$(LAST_RELEASE)" ./cmd/hostfence
	go test -count=1 ./test/install -ginkgo.label-filter=upgrade -released-binary="$(CURDIR)/bin/hostfence-$(LAST_RELEASE)" $(TEST_FLAGS)

INSTALLER ?= kustomize
LABELS ?=
LAST_IMG ?= hostfence:0.2.0
LAST_GATEWAY_IMG ?= hostfence-gateway:0.2.0
APP_IMG ?= registry.k8s.io/gateway-api/echo-basic:v1.5.1
BUSYBOX_IMG ?= docker.io/library/busybox:1.37
# The traefik scene also shows a crafted Ingress at work, which needs a version before 3.7.2.
TRAEFIK_IMG ?= docker.io/library/traefik:v3.7.1
CERT_MANAGER_IMG ?= quay.io/jetstack/cert-manager-controller:v1.21.3
ACME_SOLVER_IMG ?= quay.io/jetstack/cert-manager-acmesolver:v1.21.3
PEBBLE_IMG ?= ghcr.io/letsencrypt/pebble:2.10.3
FLUX_SOURCE_IMG ?= ghcr.io/fluxcd/source-controller:v1.8.5
FLUX_KUSTOMIZE_IMG ?= ghcr.io/fluxcd/kustomize-controller:v1.8.5
REGISTRY_IMG ?= docker.io/library/registry:2.8.3

# The suite gets IMG and each variable whose name ends in _IMG.
.PHONY: test-e2e
test-e2e: build ## Run test/e2e on a new kind cluster, or with KUBECONFIG set on that cluster. Takes INSTALLER, LABELS, the images and TEST_FLAGS.
	@$(foreach name,IMG $(filter %_IMG,$(.VARIABLES)) KUBECTL LAST_RELEASE VERSION,$(name)="$($(name))") \
		hack/e2e.sh -installer="$(INSTALLER)" -ginkgo.label-filter='$(LABELS)' $(TEST_FLAGS)

# The echo server is linked statically, because each Pod runs it in an empty root directory.
.PHONY: conformance
conformance: build ## Run Gateway API's conformance suite, and write dist/conformance.yaml. Needs Linux. Takes TESTS and TEST_FLAGS.
	CGO_ENABLED=0 go build -C test/conformance -o "$(CURDIR)/bin/echo-basic" sigs.k8s.io/gateway-api/conformance/echo-basic
	go test -C test/conformance -c -o "$(CURDIR)/bin/conformance.test"
	@rm -f dist/conformance.yaml
	bin/conformance.test -test.timeout=30m -version="$(VERSION)" -report-output=dist/conformance.yaml -tests='$(value TESTS)' $(TEST_FLAGS)

.PHONY: vet
vet: ## Run go vet.
	go vet -tags=e2e ./...
	go vet -C test/conformance ./...
	go vet -C test/browser ./...

.PHONY: lint
lint: bin/golangci-lint bin/actionlint ## Run golangci-lint, formatting checks included, and actionlint.
	bin/actionlint .github/workflows/*.yaml
	bin/golangci-lint run
	cd test/conformance && ../../bin/golangci-lint run
	cd test/browser && ../../bin/golangci-lint run

.PHONY: verify
verify: bin/controller-gen ## Fail if a generated file or go.mod is out of date.
	@hack/verify-generated.sh generate manifests bundle chart
	go mod tidy -diff
	go mod tidy -C test/conformance -diff
	go mod tidy -C test/browser -diff

##@ Measure

.PHONY: bench
bench: bin/kustomize ## Compare with an empty webhook and a plain NGINX at 1,000 tenants, and play a noisy tenant. Takes BENCH_FLAGS.
	go run ./test/bench $(BENCH_FLAGS)

.PHONY: bench-scale
bench-scale: ## Compare with an empty webhook at 10,000 tenants. Takes BENCH_FLAGS.
	go run ./test/bench -tenants 10000 -parts admission $(BENCH_FLAGS)

.PHONY: bench-report
bench-report: ## Open the report of 1,000 tenants and 10,000 names in Chromium.
	go test -C test/browser -run '^$$' -bench Open -benchtime 10x

.PHONY: soak
soak: ## Kill managers and the API server under load, then check what was stored. Needs Linux. Takes SOAK_FLAGS.
	go run ./test/soak $(SOAK_FLAGS)

.PHONY: bin/dev
bin/dev:
	@go build -o $@ ./hack/dev

# Outside hack/tools/go.mod, so that it keeps the dependencies that it was released with.
bin/actionlint:
	GOBIN="$(CURDIR)/bin" go install github.com/rhysd/actionlint/cmd/actionlint@v1.7.12

bin/controller-gen: TOOL := sigs.k8s.io/controller-tools/cmd/controller-gen
bin/golangci-lint: TOOL := github.com/golangci/golangci-lint/v2/cmd/golangci-lint
bin/kind: TOOL := sigs.k8s.io/kind
bin/kustomize: TOOL := sigs.k8s.io/kustomize/kustomize/v5
bin/controller-gen bin/golangci-lint bin/kind bin/kustomize: hack/tools/go.mod
	go build -C hack/tools -o "$(CURDIR)/$@" $(TOOL)
	@touch $@
