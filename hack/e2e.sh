#!/usr/bin/env bash
# Runs test/e2e on the cluster in $KUBECONFIG, where hostfence must be installed.
# Without one it installs hostfence on a kind cluster of its own. Arguments go to the suite.
set -euo pipefail
cd "$(dirname "$0")/.."

# Not `go test`, which would read a relative KUBECONFIG from the package's folder.
suite() {
	go test -c -tags=e2e -o bin/e2e.test ./test/e2e
	bin/e2e.test -test.timeout=20m -ginkgo.v -cluster="$KUBECONFIG" "$@"
}

if [ -n "${KUBECONFIG:-}" ]; then
	suite "$@"
	exit
fi

kubectl=${KUBECTL:-kubectl}
if ! command -v "$kubectl" >/dev/null; then
	echo "make test-e2e needs kubectl: put it on the PATH, or set KUBECTL." >&2
	exit 1
fi
if ! command -v docker podman nerdctl >/dev/null; then
	echo "kind needs docker, podman or nerdctl. To test a cluster where hostfence is installed, set KUBECONFIG." >&2
	exit 1
fi
make --no-print-directory bin/kind image

work=$(mktemp -d)
name=hostfence-e2e-$$
export KUBECONFIG=$work/kubeconfig
finish() {
	local status=$?
	if ((status)) && [ -s "$KUBECONFIG" ]; then
		"$kubectl" --namespace hostfence-system describe pods || true
		"$kubectl" --namespace hostfence-system logs --selector app.kubernetes.io/component=manager --prefix --tail 200 || true
	fi
	bin/kind delete cluster --name "$name" || status=1
	rm -rf "$work"
	exit "$status"
}
trap finish EXIT

bin/kind create cluster --name "$name" --wait 3m
bin/kind load image-archive dist/hostfence.oci.tar --name "$name"
make --no-print-directory deploy
"$kubectl" --namespace hostfence-system rollout status deployment/hostfence-manager --timeout 3m
suite "$@"
