#!/usr/bin/env bash
# Renders config/$1 into the file $3, with $2 as its image. It changes no tracked file.
set -euo pipefail
cd "$(dirname "$0")/.."
folder=$1 image=$2 output=$3

if ! [[ $image =~ ^[a-zA-Z0-9][a-zA-Z0-9._/:@-]*$ ]]; then
	echo "The image for $output is \"$image\"; write NAME:TAG or NAME@DIGEST." >&2
	exit 1
fi

mkdir -p dist
overlay=$(mktemp -d dist/overlay.XXXXXX)
trap 'rm -rf "$overlay"' EXIT
cat >"$overlay/kustomization.yaml" <<EOF
resources: [../../config/$folder]
patches:
- target: {kind: Deployment}
  patch: '[{"op": "replace", "path": "/spec/template/spec/containers/0/image", "value": "$image"}]'
EOF
bin/kustomize build "$overlay" >"$overlay/rendered"
mv "$overlay/rendered" "$output"
