#!/usr/bin/env bash
# Installs what is missing on a Debian or Ubuntu machine, and says which packages those are.
# usage: tools/install.sh [--stack distro|current] [--tests] [--clang] [--lint] [--windows] [--editors]
set -euo pipefail

packages=(
  g++ cmake ninja-build ccache mold pkg-config
  libvulkan-dev libvulkan-volk-dev mesa-vulkan-drivers
  glslang-dev glslang-tools spirv-tools spirv-headers libspirv-cross-c-shared-dev
  libimgui-dev fonts-dejavu-core libglfw3-dev libstb-dev libuv1-dev libxxhash-dev libzstd-dev
  libexif-dev libglm-dev liblodepng-dev libopenexr-dev libtinygltf-dev libtinyobjloader-dev libtomlplusplus-dev
  libcli11-dev libexpected-dev libfmt-dev libmimalloc-dev nlohmann-json3-dev
)
test_packages=(
  libegl1 libgles2 libgl1-mesa-dri
  vulkan-validationlayers glslc libgtest-dev libgmock-dev libbenchmark-dev
  python3 python3-jsonschema python3-pil ffmpeg xvfb xauth xdotool openbox parallel make git dpkg-dev file
  vulkan-tools vkd3d-demos glmark2-x11
)
# The headers, licences and versions for Windows come from the packages above, and the sources through dpkg-dev.
windows_packages=(g++-mingw-w64-x86-64-posix lld llvm libz-mingw-w64-dev libgtest-dev dpkg-dev python3 wine wine64 xvfb)
lint_packages=(clang-format-19 mypy shellcheck)
# Debian's Neovim has no inlay hints, and its Node.js is too old for vsce.
editor_packages=('nvim>=0.11' 'nodejs>=22' code-server)
current_packages=(
  'glslang>=16' spirv-tools spirv-headers shaderc libvulkan-headers libvulkan-loader
  vulkan-validation-layers mesa-lavapipe 'imgui>=1.92' glfw
)

die() {
  echo "$1" >&2
  exit "${2:-1}"
}

install_from_apt() {
  command -v apt-get >/dev/null || die "This script needs apt. Elsewhere, install the equivalents of: $*"
  local missing=() as_root=() package
  for package in "$@"; do
    [[ $(dpkg-query --show --showformat='${db:Status-Status}\n' "$package" 2>/dev/null) =~ (^|$'\n')installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  echo "Installing with apt: ${missing[*]}"
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# The list is kept beside the packages, so that a changed list or an interrupted install starts afresh.
install_from_conda_forge() {
  local prefix=$HOME/.cache/kiln/$1
  shift
  [[ $(cat "$prefix/kiln-packages" 2>/dev/null) == "$*" ]] && return 0
  command -v micromamba >/dev/null || die "Install micromamba first: it is needed for $*"
  echo "Installing from conda-forge into $prefix: $*"
  micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$@" >/dev/null
  echo "$*" >"$prefix/kiln-packages"
}

stack=distro
lint=false
windows=false
editors=false
while (($#)); do
  case $1 in
    --stack) stack=${2:-} && shift ;;
    --tests) packages+=("${test_packages[@]}") ;;
    --clang) packages+=(clang-19 libclang-rt-19-dev llvm-19) ;;
    --lint) packages+=("${lint_packages[@]}") && lint=true ;;
    --windows) packages+=("${windows_packages[@]}") && windows=true ;;
    --editors) packages+=(chromium) && editors=true ;;
    *) die "usage: $0 [--stack distro|current] [--tests] [--clang] [--lint] [--windows] [--editors]" 2 ;;
  esac
  shift || true
done
[[ $stack == distro || $stack == current ]] || die "--stack is distro or current, not '$stack'" 2

install_from_apt "${packages[@]}"
if [[ $stack == current ]]; then install_from_conda_forge current "${current_packages[@]}"; fi
if $windows; then /usr/bin/python3 -B "$(dirname "$0")/windows/build_libraries.py"; fi
if $editors; then install_from_conda_forge editors "${editor_packages[@]}"; fi
if $lint; then install_from_conda_forge lint ruff clang-tools=22 clang-22 'nodejs>=22'; fi
