#!/usr/bin/env bash
# Fuzzes each parser in turn, or those named.
# usage: tools/fuzz.sh [SECONDS EACH] [PARSER...]
set -euo pipefail
cd "$(dirname "$0")/.."

seconds=${1:-60}
parsers=("${@:2}")
tools/install.sh --tests --clang
cmake --preset fuzz -DKILN_UNITY=ON --log-level=WARNING
cmake --build --preset fuzz --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}"
fuzzer=build-fuzz/bin/test-fuzz
((${#parsers[@]})) || mapfile -t parsers < <("$fuzzer")

status=0
for parser in "${parsers[@]}"; do
  work=build-fuzz/runs/$parser
  mkdir -p "$work/corpus"
  if "$fuzzer" "--$parser" "$work/corpus" -max_total_time="$seconds" -max_len=8192 -timeout=20 \
    -artifact_prefix="$work/" 2>"$work/log"; then
    echo "$parser: $(tail -n 1 "$work/log")"
  else
    echo "$parser: failed, see $work/log"
    status=1
  fi
done
exit "$status"
