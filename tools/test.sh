#!/usr/bin/env bash
# Installs what is missing, builds, and runs the tests.
# usage: tools/test.sh [--stack distro|current] [--sanitize asan|asan-all|tsan] [--windows | --windows-subset]
#                      [CTEST ARGUMENTS...]
set -euo pipefail
cd "$(dirname "$0")/.."

stack=distro
preset=
while (($#)); do
  case $1 in
    --stack) stack=${2:?is distro or current} && shift ;;
    --sanitize) preset=${2:?is asan, asan-all or tsan} && shift ;;
    --windows | --windows-subset) preset=${1#--} ;;
    *) break ;;
  esac
  shift
done
if [[ $preset && $stack != distro ]]; then
  echo "The sanitizers and the build for Windows use the distro stack." >&2
  exit 2
fi
preset=${preset:-$stack}

needs=(--stack "$stack" --tests)
[[ $preset == asan* ]] && needs+=(--clang)
[[ $preset == windows* ]] && needs+=(--windows)
tools/install.sh "${needs[@]}"

build() {
  # A newer compiler's new warning should stop CI, and not a user.
  cmake --preset "${1%-*}" -DKILN_UNITY=ON -DKILN_WERROR="${CI:-OFF}" --log-level=WARNING
  cmake --build --preset "$@" --parallel "$(nproc)"
}
# What kiln.exe bakes is compared with what the command for Linux does.
if [[ $preset == windows* ]]; then build distro --target kiln; fi
build "$preset"
ctest --preset "$preset" --parallel "$(nproc)" "$@"
