#!/usr/bin/env bash
# Runs a TypeScript file under Node, from the repository's root, after `npm ci`.
#
#   scripts/run-ts.sh FILE.ts [ARGUMENT...]
set -euo pipefail

cd "$(dirname "$0")/.."
bundle=$(mktemp --suffix=.cjs)
trap 'rm -f "$bundle"' EXIT

esbuild "$1" --bundle --platform=node --packages=external --sourcemap=inline \
  --log-level=warning --outfile="$bundle"
NODE_PATH=$PWD/node_modules node --enable-source-maps "$bundle" "${@:2}"
