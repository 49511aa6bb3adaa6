#!/usr/bin/env bash
# Runs the given make targets and fails if they change a file. Uncommitted work does not matter.
set -euo pipefail
cd "$(dirname "$0")/.."

checksums() {
	find . \( -path ./.git -o -path ./.dev -o -path ./bin -o -path ./dist \) -prune -o -type f -exec cksum {} + | sort -k 3
}

before=$(checksums)
make --no-print-directory "$@"
if ! changes=$(diff <(echo "$before") <(checksums)); then
	echo "These generated files were out of date and have been rewritten. Commit them:" >&2
	awk '/^[<>]/ { print "  " $4 }' <<<"$changes" | sort -u >&2
	exit 1
fi
