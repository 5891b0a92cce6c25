#!/usr/bin/env bash
# Shows the current spirv-val the modules that a run under KILN_DUMP_MODULES=FOLDER has validated.
# usage: tools/judge_modules.sh FOLDER
set -euo pipefail
shopt -s nullglob
dump=${1:?usage: $0 FOLDER}
"$(dirname "$0")/install.sh" --stack current
tools=$HOME/.cache/kiln/current/bin

# Each subfolder is named for the flags that its modules were validated with.
judge() {
  local folder flags status=0
  for folder in "$1"/*/; do
    IFS=',=' read -ra flags <<<"$(basename "$folder")"
    local options=("${flags[@]:2}")
    "$tools/spirv-val" --target-env "${flags[1]}" "${options[@]/#/--}" "$folder" || status=1
  done
  return $status
}

# The canary: Debian 12's validator takes this barrier, which orders no storage class.
canary=$(mktemp -d)
trap 'rm -rf "$canary"' EXIT
mkdir "$canary/target-env=vulkan1.1"
"$tools/spirv-as" --target-env spv1.3 -o "$canary/target-env=vulkan1.1/canary.spv" - <<'END'
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
%void = OpTypeVoid
%signature = OpTypeFunction %void
%uint = OpTypeInt 32 0
%workgroup = OpConstant %uint 2
%acquire_release = OpConstant %uint 8
%main = OpFunction %void None %signature
%start = OpLabel
OpControlBarrier %workgroup %workgroup %acquire_release
OpReturn
OpFunctionEnd
END
if said=$(judge "$canary" 2>&1) || [[ $said != *MemorySemantics-10870* ]]; then
  echo "The canary was not refused for its memory semantics, so this would miss faults. $said" >&2
  exit 1
fi

modules=("$dump"/*/*.spv)
if ((${#modules[@]} == 0)); then
  echo "No module was dumped into $dump." >&2
  exit 1
fi
judge "$dump"
echo "The current spirv-val accepts all ${#modules[@]} modules."
