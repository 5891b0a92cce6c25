#!/usr/bin/env bash
# Installs what is missing, builds, and runs the tests.
# usage: tools/test.sh [--stack distro|current] [--sanitize asan|asan-all|tsan] [CTEST ARGUMENTS...]
set -euo pipefail
cd "$(dirname "$0")/.."

stack=distro
preset=
while (($#)); do
  case $1 in
    --stack) stack=${2:?is distro or current} ;;
    --sanitize) preset=${2:?is asan, asan-all or tsan} ;;
    *) break ;;
  esac
  shift 2
done
if [[ $preset && $stack != distro ]]; then
  echo "The sanitizers run on the distro stack." >&2
  exit 2
fi
preset=${preset:-$stack}

needs=(--stack "$stack" --tests)
[[ $preset == asan* ]] && needs+=(--clang)
tools/install.sh "${needs[@]}"
# A newer compiler's new warning should stop CI, and not a user.
cmake --preset "${preset%-all}" -DKILN_UNITY=ON -DKILN_WERROR="${CI:-OFF}" --log-level=WARNING
cmake --build --preset "$preset" --parallel "$(nproc)"
ctest --preset "$preset" --parallel "$(nproc)" "$@"
