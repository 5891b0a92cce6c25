#!/usr/bin/env bash
# Installs what is missing, builds, and opens a sample to edit. With no display it renders the sample.
# usage: tools/run.sh [--stack distro|current]
set -euo pipefail
cd "$(dirname "$0")/.."

stack=distro
if [[ $# == 2 && $1 == --stack ]]; then
  stack=$2
elif (($#)); then
  echo "usage: $0 [--stack distro|current]" >&2
  exit 2
fi
tools/install.sh --stack "$stack"

build=build
if [[ $stack == current ]]; then
  build="build-current"
  export VK_ADD_DRIVER_FILES=$HOME/.cache/kiln/current/share/vulkan/icd.d
fi
# To be over sooner, a first run leaves out the tests and their packages, and optimizes less. The preset undoes both.
[[ -f $build/build.ninja ]] ||
  cmake --preset "$stack" -DKILN_BUILD_TESTS=OFF -DKILN_UNITY=ON -DCMAKE_CXX_FLAGS_RELEASE="-O1 -DNDEBUG" --log-level=WARNING
cmake --build --preset "$stack" --target kiln --parallel "$(nproc)"

sample=$PWD/assets/shaders/embers.glsl
if [[ ${DISPLAY:-}${WAYLAND_DISPLAY:-} ]]; then
  echo "Edit $sample and save it."
  exec "$build/bin/kiln" live "$sample"
fi
"$build/bin/kiln" render "$sample" -o "$build/embers.png"
echo "There is no display, so the sample was rendered to $PWD/$build/embers.png"
