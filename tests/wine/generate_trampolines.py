"""Writes loader.cpp's function for each Vulkan command. usage: generate_trampolines.py HEADER_FOLDER OUTPUT"""

import re
import sys
from pathlib import Path

WRITTEN_BY_HAND = re.compile(
    r"vk(Create(Instance|Device)|EnumerateInstance\w+|GetDeviceQueue2?|AllocateCommandBuffers|Get\w+ProcAddr)"
)

headers = "".join(Path(sys.argv[1], name).read_text() for name in ("vulkan_core.h", "vulkan_win32.h"))
commands = re.findall(r"VKAPI_ATTR (\w+) VKAPI_CALL (\w+)\((.*?)\);", headers, re.DOTALL)
lines = []
for result, name, parameters in commands:
    if not WRITTEN_BY_HAND.fullmatch(name):
        arguments = re.findall(r"(\w+)(?:\[\w*\])?(?:,|$)", parameters)
        call = f"TOP({arguments[0]}, {name})({', '.join(arguments)})"
        lines.append(f"EXPORTED {result} {name}({parameters}) {{ return {call}; }}")
entries = "".join(f'{{"{name}", as<PFN_vkVoidFunction>(&{name})}},\n' for _, name, _ in commands)
lines.append(f"namespace {{\nconst Functions trampolines = {{\n{entries}}};\n}}")
Path(sys.argv[2]).write_text("\n".join(lines) + "\n")
