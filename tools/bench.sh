#!/usr/bin/env bash
# Builds the benchmarks and runs them, each beside its peers. docs/performance.md says what they measure.
# usage: tools/bench.sh [--shadertoy FOLDER] [--glsl FOLDER] [--large FOLDER] [--spirv FOLDER] [--size WxH] [--each] [BENCHMARK...]
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
bin=$root/build/bin

all=(latency twins budget frame scale bind attach panels emit graph repair bake tests language)
shadertoy=$root/assets/shaders
glsl=$root/assets/scenes
large=
spirv=
size=256x256
each=()
chosen=()
while (($#)); do
  case $1 in
    --shadertoy | --glsl | --large | --spirv | --size) printf -v "${1#--}" %s "${2:?needs a value}" && shift ;;
    --each) each=(--each) ;;
    *)
      if [[ " ${all[*]} " != *" $1 "* ]]; then
        sed -n 's/^# usage/usage/p' "$0" >&2
        echo "The benchmarks are: ${all[*]}" >&2
        exit 2
      fi
      chosen+=("$1")
      ;;
  esac
  shift
done
((${#chosen[@]})) || chosen=("${all[@]}")

"$root/tools/install.sh" --tests
cmake -S "$root" --preset distro -DKILN_UNITY=ON -DKILN_BUILD_BENCHMARKS=ON --log-level=WARNING
cmake --build "$root/build" --parallel "$(nproc)" --target kiln kiln-bench kiln-bench-{attach,glslang,legalize,pack,reload}

scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
if [[ ! $large ]]; then
  large=$scratch/large
  mkdir "$large"
  "$root/tools/bench/large_shader.py" "$large"
fi

for name in "${chosen[@]}"; do
  printf '\n== %s\n' "$name"
  case $name in
    emit | graph) "$bin/kiln-bench" "--benchmark_filter=^$name/" --benchmark_min_time=0.3 ;;
    repair)
      if [[ ! $spirv ]]; then
        spirv=$scratch/spirv
        mkdir "$spirv"
        "$bin/kiln" bake "$glsl" --quiet -o "$spirv/all.kpack" --loose "$spirv"
      fi
      "$bin/kiln-bench-legalize" "$spirv"
      ;;
    attach) "$bin/kiln-bench-attach" ;;
    bake) "$root/tools/bench/bake/bake.py" "$glsl" --large "$large" ;;
    latency | twins) "$bin/kiln-bench-reload" "$name" "$size" "${each[@]}" "$shadertoy" "$large" ;;
    language) "$root/tools/bench/language_server.py" "$bin/kiln" "$bin/kiln-bench-glslang" ;;
    tests) "$root/tools/bench/shader_tests.py" "$bin/kiln" ;;
    *) "$bin/kiln-bench-reload" "$name" "$size" "$shadertoy" ;;
  esac
done
