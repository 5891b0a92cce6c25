"""How `kiln lsp` starts, ends and takes bad messages. usage: lsp_protocol_test.py KILN"""

import unittest

from lsp_case import LspCase, fragment
from lsp_client import PATIENCE, state_folder


class Protocol(LspCase):
    def assert_still_serves(self):
        self.assert_one_about("'oops'", self.client.settled(self.open("late.frag", fragment("colour = oops;"))))

    def test_shutdown_and_exit_end_it_cleanly(self):
        client = self.start()
        self.open("a.frag", fragment())
        entries = lambda: list(state_folder(self.dir / ".state").glob("kiln/editors*/*"))  # noqa: E731
        self.assertEqual(len(entries()), 1)
        self.assertIsNone(client.request("shutdown"))
        self.assertEqual(client.refusal("textDocument/hover")["code"], -32600)
        client.notify("exit")
        self.assertEqual(client.process.wait(PATIENCE), 0)
        self.assertEqual(entries(), [])

    def test_the_end_of_the_input_ends_it(self):
        client = self.start()
        client.send_bytes(b"Content-Length: 100\r\n\r\n{")
        client.process.stdin.close()
        self.assertEqual(client.process.wait(PATIENCE), 1)

    def test_a_request_before_initialize_is_refused(self):
        self.assertEqual(self.connect().refusal("textDocument/hover")["code"], -32002)

    def test_an_unknown_method_is_refused(self):
        self.assertEqual(self.start().refusal("textDocument/dance")["code"], -32601)

    def test_malformed_content_gets_an_error(self):
        client = self.start()
        cases = [(b"{", -32700), (b"", -32700), (b'"\xff"', -32700), (b"[" * 100_000, -32700), (b"[1]", -32600)]
        for content, code in [*cases, (b"7", -32600), (b'{"method": 1}', -32600)]:
            client.responses.pop(None, None)
            client.send_content(content)
            self.assertEqual(client.response_to(None)["error"]["code"], code, content[:20])
        self.assert_still_serves()

    def test_it_finds_the_next_message_after_bad_framing(self):
        client = self.start()
        for data in (b"hello\r\n\r\n", b"Content-Length: -1\r\n\r\n{}", b"Content-Length: 2\r\n\r\n{}" + b"x" * 9999):
            client.send_bytes(data)
            self.assertEqual(client.refusal("ping")["code"], -32601)
        client.send_bytes(b"content-length: 99999999999\r\n\r\n")
        self.assert_still_serves()

    def test_malformed_parameters_are_invalid(self):
        client = self.start()
        path = self.open("a.frag", fragment())
        for params in (None, [], client.document(path), client.document(path) | {"position": {"line": "1"}}):
            self.assertEqual(client.refusal("textDocument/hover", params)["code"], -32602, params)
        for method in ("didOpen", "didChange"):
            for params in (None, 1, client.document(path), client.document(path) | {"contentChanges": [1]}):
                client.notify("textDocument/" + method, params)
        self.assert_still_serves()

    def test_a_position_past_the_end_is_answered(self):
        client = self.start()
        params = client.document(self.open("a.frag", fragment())) | {"position": {"line": 999, "character": 999}}
        self.assertIsNone(client.request("textDocument/hover", params))

    def test_a_document_that_is_no_file_is_left_alone(self):
        client = self.start()
        item = {"uri": "untitled:1", "version": 1, "text": "x"}
        client.notify("textDocument/didOpen", {"textDocument": item})
        self.assertIsNone(client.request("textDocument/documentSymbol", {"textDocument": item}))

    def test_a_request_can_be_cancelled(self):
        client = self.start()
        functions = "".join(f"float f{n}() {{ return base; }}\n" for n in range(200))
        for number in range(100):
            self.write(f"{number}.frag", fragment(before='#include "a.glsl"\n' + functions))
        path = self.open("a.glsl", "float base;\n")
        params = client.place(path, "‸base") | {"newName": "ground"}
        numbers = [client.start_request("textDocument/rename", params) for _ in range(20)]
        for number in reversed(numbers):
            client.notify("$/cancelRequest", {"id": number})
        self.assertEqual(client.response_to(numbers[-1])["error"]["code"], -32800)

    def test_every_truncation_of_a_shader_gets_the_bakes_diagnostics_at_once(self):
        client = self.start()
        whole = fragment("  colour = vec4(F(1.0), s.a.xy, 1); /* é */", "#define F(x) x\nstruct S { vec2 a; } s;\n")
        path = self.open("a.frag", whole)
        for size in range(len(whole) + 1):
            client.set_text(path, whole[:size])
            at_end = client.document(path) | {"position": client.position(whole, size)}
            for method in ("completion", "signatureHelp", "hover", "documentSymbol"):
                client.start_request("textDocument/" + method, at_end)
            first = client.first_diagnostics(path)
            self.assertEqual(first, client.settled(path), whole[:size])
        self.assertEqual(first, [])

    def test_the_newest_text_wins(self):
        client = self.start()
        path = self.open("a.frag", fragment("colour = wrong0;"))
        for number in range(200):
            client.replace(path, f"wrong{number}", f"wrong{number + 1}")
        self.assert_one_about("'wrong200'", client.settled(path))
        for said in client.heard_of("textDocument/publishDiagnostics"):
            self.assert_one_about(f"'wrong{said['version'] - 1}'", said["diagnostics"])


if __name__ == "__main__":
    unittest.main()
