"""A client of `kiln lsp` over pipes, which keeps what an editor would show."""

import contextlib
import json
import os
import queue
import subprocess
import threading
from pathlib import Path
from urllib.parse import quote, unquote, urlparse

PATIENCE = 60
ON_WINDOWS = "KILN_WINE" in os.environ
# Wine's drive for Linux's root, as VS Code writes a drive in a URI.
DRIVE = "/z%3A" if ON_WINDOWS else ""


def uri_of(path):
    return f"file://{DRIVE}{quote(str(path))}"


def path_of(uri):
    """An editor may compare URIs as text, so any other spelling than its own fails the test."""
    path = Path(unquote(urlparse(uri).path.removeprefix(DRIVE)))
    assert uri == uri_of(path), f"VS Code would write {uri} as {uri_of(path)}"
    return path


def native(path):
    """As the server's system names it."""
    return f"z:{path}" if ON_WINDOWS else str(path)


def state_folder(wanted):
    """Where programs with that XDG_STATE_HOME keep their state. Wine's session has one folder for all."""
    return next(Path(os.environ["WINEPREFIX"]).glob("drive_c/users/*/AppData/Local")) if ON_WINDOWS else wanted


def lines_of(text):
    """With their ends. Unlike str.splitlines, it knows only the protocol's three."""
    return [line.decode() for line in text.encode().splitlines(keepends=True)] + [""]


class Client:
    def __init__(self, kiln, environment):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self.process = subprocess.Popen([kiln, "lsp"], env=environment, **pipes)
        self.inbox = queue.Queue()
        self.reader = threading.Thread(target=self.read_messages, daemon=True)
        self.reader.start()
        self.last_id = 0
        self.codec = "utf-16-le"
        self.texts, self.versions = {}, {}
        # What the server has said: all of it, and the latest by id or by file.
        self.heard, self.responses, self.published, self.states = [], {}, {}, {}

    def end(self):
        """The end of its input must end the server, whatever that is doing."""
        with contextlib.suppress(BrokenPipeError):
            self.process.stdin.close()
        try:
            self.process.wait(PATIENCE)
        finally:
            self.process.kill()
            self.reader.join()
            self.process.stdout.close()

    def read_messages(self):
        """Any other output than well-framed messages ends it, and so fails the test."""
        try:
            while header := self.process.stdout.readline():
                name, length = header.split(b": ")
                assert (name, self.process.stdout.readline()) == (b"Content-Length", b"\r\n")
                self.inbox.put(json.loads(self.process.stdout.read(int(length))))
        finally:
            self.inbox.put(None)

    def send_bytes(self, data):
        self.process.stdin.write(data)
        self.process.stdin.flush()

    def send_content(self, content):
        self.send_bytes(b"Content-Length: %d\r\n\r\n%s" % (len(content), content))

    def notify(self, method, params=None, **more):
        message = {"jsonrpc": "2.0", "method": method, "params": params, **more}
        self.send_content(json.dumps(message, ensure_ascii=False).encode())

    def until(self, condition):
        """Takes messages until the condition gives a true value."""
        while not (value := condition()):
            try:
                message = self.inbox.get(timeout=PATIENCE)
            except queue.Empty:
                raise AssertionError(f"the server has said no more since {self.heard[-4:]}") from None
            assert message is not None, f"the server ended with {self.process.wait()}"
            self.heard.append(message)
            params = message.get("params")
            if "method" not in message:
                self.responses[message["id"]] = message
            elif "id" in message:
                self.send_content(json.dumps({"jsonrpc": "2.0", "id": message["id"], "result": None}).encode())
            elif message["method"] == "textDocument/publishDiagnostics":
                self.published[path_of(params["uri"])] = params
            elif message["method"] == "kiln/documentState":
                self.states[path_of(params["uri"])] = params
        return value

    def heard_of(self, method):
        return [message.get("params") for message in self.heard if message.get("method") == method]

    def start_request(self, method, params=None):
        self.last_id += 1
        self.notify(method, params, id=self.last_id)
        return self.last_id

    def response_to(self, number):
        return self.until(lambda: self.responses.get(number))

    def request(self, method, params=None):
        response = self.response_to(self.start_request(method, params))
        assert "error" not in response, response
        return response["result"]

    def refusal(self, method, params=None):
        return self.response_to(self.start_request(method, params))["error"]

    def initialize(self, root, capabilities=None, **options):
        params = {
            "rootUri": root and uri_of(root),
            "capabilities": capabilities or {},
            "initializationOptions": {"documentState": True, **options},
        }
        self.capabilities = self.request("initialize", params)["capabilities"]
        self.codec = {"utf-8": "utf-8", "utf-16": "utf-16-le"}[self.capabilities["positionEncoding"]]
        self.notify("initialized", {})

    def position(self, text, offset):
        before = text[:offset].replace("\r\n", "\n").replace("\r", "\n").split("\n")
        return {"line": len(before) - 1, "character": len(before[-1].encode(self.codec)) // len("a".encode(self.codec))}

    def offset(self, text, position):
        lines = lines_of(text)
        units = lines[position["line"]].encode(self.codec)[: position["character"] * len("a".encode(self.codec))]
        return sum(map(len, lines[: position["line"]])) + len(units.decode(self.codec))

    def text_of(self, path):
        return self.texts[path] if path in self.texts else path.read_bytes().decode("utf-8-sig")

    def covered(self, path, span):
        text = self.text_of(path)
        return text[self.offset(text, span["start"]) : self.offset(text, span["end"])]

    def document(self, path):
        return {"textDocument": {"uri": uri_of(path)}}

    def place(self, path, marked):
        """The parameters for the place of the ‸ in a piece of the document."""
        text = self.texts[path]
        offset = text.index(marked.replace("‸", "")) + marked.index("‸")
        return self.document(path) | {"position": self.position(text, offset)}

    def open(self, path, text=None):
        self.texts[path] = self.text_of(path) if text is None else text
        self.versions[path] = self.versions.get(path, 0) + 1
        item = {"uri": uri_of(path), "languageId": "glsl", "version": self.versions[path], "text": self.texts[path]}
        self.notify("textDocument/didOpen", {"textDocument": item})

    def change(self, path, *changes):
        self.versions[path] += 1
        document = {"uri": uri_of(path), "version": self.versions[path]}
        self.notify("textDocument/didChange", {"textDocument": document, "contentChanges": changes})

    def replace(self, path, old, new):
        text = self.texts[path]
        start = text.index(old)
        span = {"start": self.position(text, start), "end": self.position(text, start + len(old))}
        self.texts[path] = text.replace(old, new, 1)
        self.change(path, {"range": span, "text": new})

    def set_text(self, path, text):
        self.texts[path] = text
        self.change(path, {"text": text})

    def save(self, path):
        path.write_bytes(self.texts[path].encode())
        self.notify("textDocument/didSave", self.document(path))

    def close(self, path):
        del self.texts[path]
        self.notify("textDocument/didClose", self.document(path))

    def diagnostics(self, path):
        return self.published.get(path, {}).get("diagnostics", [])

    def messages(self, path):
        return [diagnostic["message"] for diagnostic in self.diagnostics(path)]

    def first_diagnostics(self, path):
        """For the document's newest text."""
        self.until(lambda: self.published.get(path, {}).get("version") == self.versions[path])
        return self.diagnostics(path)

    def settled(self, path):
        """The diagnostics of a shader or an include, once no more will follow."""
        wanted = {"version": self.versions[path], "checking": False}
        self.until(lambda: wanted.items() <= self.states.get(path, {}).items())
        return self.diagnostics(path)
