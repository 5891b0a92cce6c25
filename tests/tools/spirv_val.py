"""The stack's own spirv-val, as an answer that does not depend on Kiln's code."""

import hashlib
import os
import subprocess
from pathlib import Path


def validate(module, environment="vulkan1.3"):
    """Raises if the file is invalid. Like Kiln, it keeps a valid one for tools/judge_modules.sh."""
    subprocess.run(["spirv-val", "--target-env", environment, module], check=True)
    if dump := os.environ.get("KILN_DUMP_MODULES"):
        folder = Path(dump) / f"target-env={environment}"
        folder.mkdir(parents=True, exist_ok=True)
        words = Path(module).read_bytes()
        (folder / f"{hashlib.sha256(words).hexdigest()}.spv").write_bytes(words)
