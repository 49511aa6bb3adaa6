version: "2"

run:
  build-tags: [e2e]

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - ginkgolinter
    - misspell
    - nolintlint
    - unconvert
  settings:
    depguard:
      rules:
        # Imports point one way. Each rule lists the packages of ours that a folder may import.
        api:
          list-mode: lax
          files: ["${base-path}/api/**", "!$test"]
          allow:
            - github.com/hostfence/hostfence/api/v1beta3
          deny: &ours
            - pkg: github.com/hostfence/hostfence/
              desc: &direction it is against the direction of imports, which docs/design/architecture.md gives
        # What one Tenant says.
        hosts-and-tenancy:
          list-mode: lax
          files: ["${base-path}/internal/hosts/**", "${base-path}/internal/tenancy/**", "${base-path}/internal/settings/**", "!${base-path}/internal/tenancy/rulepolicy/**", "!$test"]
          deny: *ours
          allow:
            - github.com/hostfence/hostfence/api
            - github.com/hostfence/hostfence/internal/hosts
            - github.com/hostfence/hostfence/internal/tenancy
            - github.com/hostfence/hostfence/internal/wording
        # It knows the rules only from the policy.
        rulepolicy:
          list-mode: lax
          files: ["${base-path}/internal/tenancy/rulepolicy/**", "!$test"]
          deny: *ours
          allow:
            - github.com/hostfence/hostfence/config/policy
            - github.com/hostfence/hostfence/internal/scheme
        # Ownership reads the inventory through interfaces.
        ownership:
          list-mode: lax
          files: ["${base-path}/internal/ownership/**", "!$test"]
          deny: *ours
          allow:
            - github.com/hostfence/hostfence/api
            - github.com/hostfence/hostfence/internal/hosts
            - github.com/hostfence/hostfence/internal/tenancy
            - github.com/hostfence/hostfence/internal/ownership
        # What is in the cluster.
        inventory:
          list-mode: lax
          files: ["${base-path}/internal/inventory/**", "!$test"]
          deny: *ours
          allow:
            - github.com/hostfence/hostfence/api
            - github.com/hostfence/hostfence/internal/hosts
            - github.com/hostfence/hostfence/internal/tenancy
            - github.com/hostfence/hostfence/internal/ownership
            - github.com/hostfence/hostfence/internal/inventory
            - github.com/hostfence/hostfence/internal/settings
        # The verdict on a write, and on what is stored. The audit imports admission, so admission cannot import it.
        admission-and-audit:
          list-mode: lax
          files: ["${base-path}/internal/admission/**", "${base-path}/internal/audit/**", "!$test"]
          deny: *ours
          allow:
            - github.com/hostfence/hostfence/api
            - github.com/hostfence/hostfence/internal/hosts
            - github.com/hostfence/hostfence/internal/tenancy
            - github.com/hostfence/hostfence/internal/ownership
            - github.com/hostfence/hostfence/internal/inventory
            - github.com/hostfence/hostfence/internal/settings
            - github.com/hostfence/hostfence/internal/admission
        # The self-check knows the cluster only as any client would.
        enforcement:
          list-mode: lax
          files: ["${base-path}/internal/enforcement/**", "!$test"]
          deny: *ours
          allow:
            - github.com/hostfence/hostfence/api
            - github.com/hostfence/hostfence/config/policy
            - github.com/hostfence/hostfence/internal/hosts
            - github.com/hostfence/hostfence/internal/ownership$
            - github.com/hostfence/hostfence/internal/tenancy
        # The translator, NGINX and the proxy know the model, and not each other.
        gateway:
          list-mode: lax
          files: ["${base-path}/internal/gateway/**", "!$test"]
          deny: *ours
          allow:
            - github.com/hostfence/hostfence/api
            - github.com/hostfence/hostfence/internal/hosts
            - github.com/hostfence/hostfence/internal/tenancy
            - github.com/hostfence/hostfence/internal/ownership$
            - github.com/hostfence/hostfence/internal/admission
            - github.com/hostfence/hostfence/internal/gateway/model
            - github.com/hostfence/hostfence/internal/gateway/certmanager
            - github.com/hostfence/hostfence/internal/gateway/issuance
        # From files to documents and objects.
        cli-files:
          list-mode: lax
          files: ["${base-path}/internal/cli/manifest/**", "${base-path}/internal/cli/render/**", "${base-path}/internal/cli/decode/**", "!$test"]
          deny:
            - {pkg: github.com/hostfence/hostfence/internal/cli, desc: *direction}
          allow:
            - github.com/hostfence/hostfence/internal/cli/manifest
        # What is there knows no verdict.
        cli-cluster:
          list-mode: lax
          files: ["${base-path}/internal/cli/cluster/**", "!$test"]
          deny:
            - {pkg: github.com/hostfence/hostfence/internal/cli, desc: *direction}
          allow:
            - github.com/hostfence/hostfence/internal/cli/manifest
            - github.com/hostfence/hostfence/internal/cli/render
            - github.com/hostfence/hostfence/internal/cli/decode
        # suggest imports check, so check cannot import it.
        cli-check-and-suggest:
          list-mode: lax
          files: ["${base-path}/internal/cli/access/**", "${base-path}/internal/cli/check/**", "${base-path}/internal/cli/suggest/**", "${base-path}/internal/cli/capsule/**", "!$test"]
          deny:
            - {pkg: github.com/hostfence/hostfence/internal/cli, desc: *direction}
          allow:
            - github.com/hostfence/hostfence/internal/cli/manifest
            - github.com/hostfence/hostfence/internal/cli/render
            - github.com/hostfence/hostfence/internal/cli/decode
            - github.com/hostfence/hostfence/internal/cli/cluster
            - github.com/hostfence/hostfence/internal/cli/check
            - github.com/hostfence/hostfence/internal/cli/describe
        internal:
          files: ["${base-path}/internal/**", "!$test"]
          deny:
            - {pkg: github.com/hostfence/hostfence/controllers, desc: internal/ lies below it}
            - &webhooks {pkg: github.com/hostfence/hostfence/webhooks, desc: only cmd/ imports the webhooks}
        controllers:
          files: ["${base-path}/controllers/**", "!$test"]
          deny:
            - *webhooks
            - &cli {pkg: github.com/hostfence/hostfence/internal/cli, desc: only cmd/ imports the command line}
        webhooks:
          files: ["${base-path}/webhooks/**", "!$test"]
          deny:
            - {pkg: github.com/hostfence/hostfence/controllers, desc: only cmd/ imports the controllers}
            - *cli
        product:
          files: ["!$test", "!${base-path}/hack/**", "!${base-path}/test/**", "!${base-path}/internal/testing/**"]
          deny:
            - {pkg: github.com/hostfence/hostfence/internal/testing, desc: it is for tests and hack/ only}
            - {pkg: github.com/hostfence/hostfence/test, desc: it is for tests and hack/ only}
        deciding:
          files:
            - ${base-path}/internal/hosts/**
            - ${base-path}/internal/tenancy/**
            - "!${base-path}/internal/tenancy/quota/ledger/**"
            - ${base-path}/internal/settings/**
            - ${base-path}/internal/ownership/*.go
            - ${base-path}/internal/ownership/reservation/**
            - ${base-path}/internal/inventory/*.go
            - ${base-path}/internal/admission/**
            - ${base-path}/internal/audit/**
            - ${base-path}/internal/gateway/issuance/**
            - ${base-path}/internal/gateway/model/**
            - ${base-path}/internal/gateway/translate/**
            - "!$test"
          deny:
            - {pkg: k8s.io/client-go, desc: &pure a package that decides has no client or logger}
            - {pkg: sigs.k8s.io/controller-runtime, desc: *pure}
            - {pkg: github.com/go-logr/logr, desc: *pure}
            - {pkg: k8s.io/klog, desc: *pure}
            - {pkg: log, desc: *pure}
            - {pkg: net/http, desc: *pure}
            - {pkg: os, desc: *pure}
            - {pkg: github.com/hostfence/hostfence/internal/inventory/watch, desc: *pure}
            - {pkg: github.com/hostfence/hostfence/internal/ownership/hostclaim, desc: *pure}
            - {pkg: github.com/hostfence/hostfence/internal/tenancy/quota/ledger, desc: *pure}
    nolintlint:
      require-explanation: true
      require-specific: true
    staticcheck:
      # The defaults, less the quick fixes, which are matters of taste.
      checks: [all, -ST1000, -ST1003, -ST1016, -ST1020, -ST1021, -ST1022, -QF*]
      dot-import-whitelist:
        - github.com/onsi/ginkgo/v2
        - github.com/onsi/gomega
        - github.com/hostfence/hostfence/internal/testing/fixture
  exclusions:
    presets:
      - std-error-handling
    rules:
      # Kustomize still builds its deprecated fields, so check has to follow them.
      - path: internal/cli/render/
        linters: [staticcheck]
        text: 'SA1019: .*kustomize/api/types\.Kustomization'

formatters:
  enable:
    - gofmt
    - goimports
  settings:
    goimports:
      local-prefixes:
        - github.com/hostfence/hostfence

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
