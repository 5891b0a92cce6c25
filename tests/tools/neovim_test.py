"""`kiln lsp` in a headless Neovim, set up by the lines of docs/editors.md. usage: neovim_test.py KILN"""

import json
import os
import re
import subprocess
import unittest
from pathlib import Path

from kiln_case import KILN, KilnCase

NEOVIM = Path.home() / ".cache/kiln/editors/bin/nvim"
PAGE = (Path(__file__).resolve().parents[2] / "docs/editors.md").read_text(encoding="utf-8")
SHADER = """#version 450
#include "tint.glsl"
layout(location = 0) out vec4 colour;
void main() {
#ifdef FOG
  colour = vec4(0);
#else
  /* é😀 */ colour = tint(1.0);
#endif
}
"""
HELPERS = """
function await(condition) return assert(vim.wait(60000, condition, 10), "it never happened") end
function edit(name)
  vim.cmd.edit(name)
  await(function() local client = vim.lsp.get_clients({ bufnr = 0 })[1]; return client and client.initialized end)
end
function go_to(text) assert(vim.fn.search(text, "cw") ~= 0, text) end
function is_dimmed(line) return #(vim.lsp.semantic_tokens.get_at_pos(0, line - 1, 3) or {}) ~= 0 end
"""


class Neovim(KilnCase):
    def setUp(self):
        super().setUp()
        shaders = '[shaders.a]\nfile = "a.frag"\nvariants = { FOG = { optional = true } }\n'
        self.write("kiln.toml", 'version = 1\ninclude_dirs = ["lib"]\n' + shaders)
        self.write("a.frag", SHADER.replace("\n", "\r\n"))
        self.write("lib/tint.glsl", "// Greys it.\nvec4 tint(float level) { return vec4(level); }\n")

    def run_lua(self, script):
        """Returns what the script does."""
        self.write("init.lua", re.search(r"(?s)```lua\n(.*?)```", PAGE)[1])
        self.write("script.lua", f"{HELPERS}\nio.write(vim.json.encode((function()\n{script}\nend)()))\n")
        homes = {f"XDG_{kind}_HOME": str(self.dir / ".home") for kind in ("CONFIG", "DATA", "STATE", "CACHE")}
        environment = os.environ | homes | {"PATH": f"{KILN.parent}{os.pathsep}{os.environ['PATH']}"}
        command = [NEOVIM, "--headless", "-u", "init.lua", "-l", "script.lua"]
        done = subprocess.run(command, cwd=self.dir, env=environment, capture_output=True, timeout=200, check=False)
        self.assertEqual(done.returncode, 0, done.stderr.decode(errors="replace"))
        return json.loads(done.stdout)

    def test_typing_marks_the_word_and_undoing_clears_it(self):
        marked = self.run_lua("""
            edit("a.frag")
            go_to("1[.]0")
            vim.cmd("normal! c3loops")
            await(function() return #vim.diagnostic.get(0) == 1 end)
            local found = vim.diagnostic.get(0)[1]
            local marked = vim.api.nvim_buf_get_text(0, found.lnum, found.col, found.end_lnum, found.end_col, {})
            vim.cmd("undo")
            await(function() return #vim.diagnostic.get(0) == 0 end)
            return marked""")
        self.assertEqual(marked, ["oops"])

    def test_definition_opens_the_include(self):
        place = self.run_lua("""
            edit("a.frag")
            go_to("tint(")
            vim.lsp.buf.definition()
            await(function() return vim.fn.expand("%:t") ~= "a.frag" end)
            return { vim.fn.expand("%:t"), vim.fn.expand("<cword>") }""")
        self.assertEqual(place, ["tint.glsl", "tint"])

    def test_hover_shows_the_comment(self):
        lines = self.run_lua("""
            edit("a.frag")
            go_to("tint(")
            vim.lsp.buf.hover()
            await(function() return vim.b.lsp_floating_preview end)
            return vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(vim.b.lsp_floating_preview), 0, -1, true)""")
        self.assertIn("Greys it.", lines)

    def test_rename_from_the_include_changes_the_shader(self):
        self.run_lua("""
            edit("lib/tint.glsl")
            go_to("tint(")
            vim.lsp.buf.rename("shade")
            await(function() return vim.bo.modified end)
            vim.cmd("silent wall")
            return true""")
        renamed = SHADER.replace("tint(", "shade(").replace("\n", "\r\n")
        self.assertEqual((self.dir / "a.frag").read_bytes().decode(), renamed)

    def test_a_code_action_changes_what_is_dimmed(self):
        offered = self.run_lua("""
            edit("a.frag")
            await(function() return is_dimmed(6) and not is_dimmed(8) end)
            local offered
            vim.ui.select = function(items, options, choose)
              offered = vim.tbl_map(options.format_item, items)
              choose(items[1])
            end
            vim.lsp.buf.code_action()
            await(function() return is_dimmed(8) and not is_dimmed(6) end)
            return offered""")
        self.assertEqual(offered, ["Variant: FOG=1"])

    def test_the_manifest_gets_diagnostics(self):
        message = self.run_lua("""
            edit("kiln.toml")
            vim.cmd("%s/variants/varants/")
            await(function() return #vim.diagnostic.get(0) == 1 end)
            return vim.diagnostic.get(0)[1].message""")
        self.assertIn("did you mean 'variants'", message)


if __name__ == "__main__":
    unittest.main()
