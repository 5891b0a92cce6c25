#!/usr/bin/env bash
# Installs what is missing, builds, and runs the tests.
# usage: tools/test.sh [--stack distro|current] [--sanitize asan|asan-all|tsan] [--windows | --windows-subset]
#                      [--editors] [CTEST ARGUMENTS...]
set -euo pipefail
cd "$(dirname "$0")/.."

stack=distro
preset=
while (($#)); do
  case $1 in
    --stack) stack=${2:?is distro or current} && shift ;;
    --sanitize) preset=${2:?is asan, asan-all or tsan} && shift ;;
    --windows | --windows-subset | --editors) preset=${1#--} ;;
    *) break ;;
  esac
  shift
done
if [[ $preset && $stack != distro ]]; then
  echo "The sanitizers, the editors and the build for Windows use the distro stack." >&2
  exit 2
fi
preset=${preset:-$stack}

needs=(--stack "$stack" --tests)
[[ $preset == asan* ]] && needs+=(--clang)
[[ $preset == windows* ]] && needs+=(--windows)
[[ $preset == editors ]] && needs+=(--editors)
tools/install.sh "${needs[@]}"

build() {
  # A newer compiler's new warning should stop CI, and not a user.
  cmake --preset "${1%-*}" -DKILN_UNITY=ON -DKILN_WERROR="${CI:-OFF}" --log-level=WARNING
  cmake --build --preset "$@" --parallel "$(nproc)"
}
# The editors run the command for Linux, and what kiln.exe bakes is compared with what that does.
if [[ $preset == windows* || $preset == editors ]]; then build distro --target kiln; fi
if [[ $preset != editors ]]; then build "$preset"; fi
ctest --preset "$preset" --parallel "$(nproc)" "$@"
