#!/usr/bin/env bash
# Packages the extension, and drives it in code-server. usage: vscode_test.sh KILN
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
PATH=$HOME/.cache/kiln/editors/bin:$PATH

"$root/tools/package_vscode.sh" "$folder/kiln.vsix"
KILN=$1 KILN_VSIX=$folder/kiln.vsix xvfb-run --auto-servernum node --test "$root/tools/vscode/test/extension.test.mts"
