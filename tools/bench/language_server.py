#!/usr/bin/env python3
"""Time `kiln lsp` over its pipes on a 10,000-line shader with includes, beside a warm glslang in one process.

Each time runs from sending an edit to having parsed the answer, and no edit repeats an earlier text. Completion is
asked for right behind its edit, so it competes with that edit's compile. The first diagnostics are the GLSL front
end's; the server then bakes the shader for the rest, and "all checks done" is when it has nothing left to do. glslang
compiles the same files to SPIR-V between the edits, while the server is idle. It needs Linux's /proc.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from large_shader import Generator

LINES = 10_000
LIBRARIES = 4
# The server counts as idle once none of its threads has been seen to run for this long.
QUIET_SECONDS = 0.05

Message = dict[str, Any]


def write_shader(folder: Path, called_share: float) -> None:
    """Half of the functions are in main.frag. `main` calls that share of them all, and they call each other."""
    generator = Generator()
    files = {"common.inc": generator.common()}
    share = (LINES - len(files["common.inc"])) // 2

    def functions(prefix: str, lines: int) -> list[str]:
        code: list[str] = []
        while len(code) < lines:
            code += generator.function(f"{prefix}_{len(generator.functions)}")
        return code

    for index in range(LIBRARIES):
        files[f"library_{index}.inc"] = functions("shared", share // LIBRARIES)
    head = ["#version 450", "#define QUALITY 2", *(f'#include "{name}"' for name in files)]
    code = functions("own", share)
    called = generator.random.sample(generator.functions, round(len(generator.functions) * called_share))
    calls = [f"    colour = {name}(colour, vTexCoord);" for name in called]
    main = ["void main()", "{", "    vec3 colour = vec3(0.0);", *calls, "    FragColor = vec4(colour, 1.0);", "}"]
    files["main.frag"] = [*head, *code, *main]
    for name, lines in files.items():
        (folder / name).write_text("\n".join(lines) + "\n")


class Server:
    def __init__(self, kiln: Path, folder: Path) -> None:
        self.process = subprocess.Popen([kiln, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.requests = 0
        self.wait_for_answer(self.request("initialize", {"rootUri": folder.as_uri(), "capabilities": {}}))
        self.send("initialized", {})

    def send(self, method: str, params: Message | None, **more: int) -> None:
        assert self.process.stdin
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def request(self, method: str, params: Message | None) -> int:
        self.requests += 1
        self.send(method, params, id=self.requests)
        return self.requests

    def wait_for(self, *conditions: Callable[[Message], bool]) -> list[tuple[Message, float]]:
        """For each condition, the first message that meets it, and when that came."""
        assert self.process.stdout
        found: dict[int, tuple[Message, float]] = {}
        while len(found) < len(conditions):
            header = self.process.stdout.readline()
            if not header:
                sys.exit("the server has ended")
            self.process.stdout.readline()
            message = json.loads(self.process.stdout.read(int(header.split(b":")[1])))
            for index, condition in enumerate(conditions):
                if condition(message):
                    found.setdefault(index, (message, time.perf_counter()))
        return [found[index] for index in range(len(conditions))]

    def wait_for_answer(self, request: int) -> None:
        self.wait_for(answers(request))

    def is_running(self) -> bool:
        try:
            threads = Path(f"/proc/{self.process.pid}/task").glob("*/stat")
            return any(thread.read_text().rpartition(")")[2].split()[0] in "RD" for thread in threads)
        except OSError:  # A thread has just ended.
            return True

    def wait_until_idle(self) -> float:
        """Returns when it was last seen to run."""
        last = time.perf_counter()
        while time.perf_counter() - last < QUIET_SECONDS:
            if self.is_running():
                last = time.perf_counter()
            time.sleep(0.002)
        return last

    def end(self) -> None:
        self.wait_for_answer(self.request("shutdown", None))
        self.send("exit", None)
        self.process.communicate()


def answers(request: int) -> Callable[[Message], bool]:
    return lambda message: message.get("id") == request and "method" not in message


class Document:
    """An open file, with a line in the middle of it that the edits rewrite."""

    def __init__(self, server: Server, file: Path) -> None:
        self.server = server
        self.uri = file.as_uri()
        self.version = 1
        lines = file.read_text().split("\n")
        self.line = lines.index("    return colour;", len(lines) // 2)
        lines.insert(self.line, "")
        item = {"uri": self.uri, "languageId": "glsl", "version": 1, "text": "\n".join(lines)}
        server.send("textDocument/didOpen", {"textDocument": item})
        server.wait_for(self.is_diagnosed)

    def is_diagnosed(self, message: Message) -> bool:
        if message.get("method") != "textDocument/publishDiagnostics":
            return False
        return bool(message["params"]["uri"] == self.uri and message["params"].get("version") == self.version)

    def type(self, code: str) -> float:
        """Returns when it began."""
        self.version += 1
        whole_line = {"start": {"line": self.line, "character": 0}, "end": {"line": self.line + 1, "character": 0}}
        start = time.perf_counter()
        self.server.send(
            "textDocument/didChange",
            {
                "textDocument": {"uri": self.uri, "version": self.version},
                "contentChanges": [{"range": whole_line, "text": code + "\n"}],
            },
        )
        return start

    def time_diagnostics(self, code: str, has_error: bool) -> float:
        start = self.type(code)
        [(message, end)] = self.server.wait_for(self.is_diagnosed)
        lines = [one["range"]["start"]["line"] for one in message["params"]["diagnostics"] if one["severity"] == 1]
        if lines[:1] != ([self.line] if has_error else []):
            sys.exit(f"wrong diagnostics for {code}: {message}")
        return (end - start) * 1000

    def time_all_checks(self, code: str) -> float:
        start = self.type(code)
        self.server.wait_for(self.is_diagnosed)
        return (self.server.wait_until_idle() - start) * 1000

    def time_completion(self, code: str, expected: str) -> float:
        start = self.type(code)
        place = {"textDocument": {"uri": self.uri}, "position": {"line": self.line, "character": len(code)}}
        request = self.server.request("textDocument/completion", place)
        (message, end), _ = self.server.wait_for(answers(request), self.is_diagnosed)
        if expected not in (item["label"] for item in message["result"]["items"]):
            sys.exit(f"{expected} is not offered after {code}")
        return (end - start) * 1000


def time_round(document: Document, number: int, time_glslang: Callable[[], float]) -> dict[str, float]:
    local = f"float fresh_{number} = {number}.5; "
    steps: dict[str, Callable[[], float]] = {
        "completion, a name": lambda: document.time_completion(local + "colour *= f", f"fresh_{number}"),
        "completion, a member": lambda: document.time_completion(local + "colour *= global.", "parameter_0"),
        "diagnostics, an error": lambda: document.time_diagnostics(local + "colour *= missing;", has_error=True),
        "diagnostics, no error": lambda: document.time_diagnostics(local + "colour *= 0.5;", has_error=False),
        "all checks done": lambda: document.time_all_checks(local + "colour *= 0.25;"),
        "glslang": time_glslang,
    }
    times = {}
    for name, step in steps.items():
        document.server.wait_until_idle()
        times[name] = step()
    return times


def measure(kiln: Path, peer: Path, folder: Path, edited: str, rounds: int) -> None:
    with subprocess.Popen([peer], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as glslang:

        def time_glslang() -> float:
            assert glslang.stdin and glslang.stdout
            print(folder / "main.frag", file=glslang.stdin, flush=True)
            return float(glslang.stdout.readline())

        server = Server(kiln, folder)
        document = Document(server, folder / edited)
        # The first round only warms both up.
        times = [time_round(document, number, time_glslang) for number in range(rounds + 1)][1:]
        server.end()
    base = statistics.median(one["glslang"] for one in times)
    for name in times[0]:
        values = [one[name] for one in times]
        median = statistics.median(values)
        print(f"  {name:<24}{median:>10.2f}{max(values):>10.2f}{median / base:>12.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kiln", type=Path)
    parser.add_argument("peer", type=Path, help="kiln-bench-glslang")
    parser.add_argument("--rounds", type=int, default=11)
    args = parser.parse_args()
    for called_share, edited in ((1.0, "main.frag"), (0.1, "main.frag"), (1.0, "library_1.inc")):
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch).resolve()
            write_shader(folder, called_share)
            lines = sum(file.read_text().count("\n") for file in folder.iterdir())
            print(f"{lines} lines, main calls {called_share:.0%} of the functions, typing in {edited}")
            print(f"  {'':<24}{'median ms':>10}{'worst ms':>10}{'of glslang':>12}")
            measure(args.kiln, args.peer, folder, edited, args.rounds)


if __name__ == "__main__":
    main()
