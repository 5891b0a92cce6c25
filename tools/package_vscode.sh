#!/usr/bin/env bash
# Packages the extension for VS Code. It needs Node.js 22 or later, and takes its libraries from npm.
# usage: tools/package_vscode.sh [OUT.vsix]
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
vsix=$(realpath -m "${1:-$root/build/kiln.vsix}")
PATH=$HOME/.cache/kiln/editors/bin:$PATH
if [[ $(node -p 'parseInt(process.versions.node) >= 22' 2>/dev/null) != true ]]; then
  echo "This needs Node.js 22 or later. Install it, or run tools/install.sh --editors." >&2
  exit 1
fi

cd "$root/tools/vscode"
npm ci --no-audit --no-fund --ignore-scripts --loglevel=error
rm -rf dist
mkdir -p "$(dirname "$vsix")" dist
cp "$root/LICENSE" dist/LICENSE
npx --no-install vsce package --allow-missing-repository --skip-license --out "$vsix"
echo "Install it with: code --install-extension $vsix"
