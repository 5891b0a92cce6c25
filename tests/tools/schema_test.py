"""Holds assets/kiln.schema.json to the reader of kiln.toml, in both directions. usage: schema_test.py KILN

The reader is asked through `kiln lsp`, which answers thousands of manifests in a second.
"""

import json
import os
import re
import unittest
from pathlib import Path

import jsonschema
import tomllib
from kiln_case import KILN, KilnCase
from lsp_client import Client

ROOT = Path(__file__).resolve().parents[2]
SCHEMA = json.loads((ROOT / "assets/kiln.schema.json").read_text(encoding="utf-8"))
VALIDATOR = jsonschema.Draft201909Validator(SCHEMA)
SOURCE = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "shadergen/project").glob("*.?pp"))
# The reader can know no key and no choice that its source does not spell.
WORDS = set(re.findall(r'"([a-z][a-z0-9_-]*)"', SOURCE)) | set(re.findall(r"\bX\((\w+),", SOURCE))
# A step of a path is a key, or LIST for an array's item.
LIST = None


def alternatives(schema, path):
    """Each schema that a value may fit, with the path to that value."""
    yield schema, path
    if "$ref" in schema and not schema["$ref"].endswith(("/parameters", "/numbers")):
        yield from alternatives(SCHEMA["$defs"][schema["$ref"].split("/")[-1]], path)
    for choice in schema.get("anyOf", []):
        yield from alternatives(choice, path)
    if "items" in schema:
        yield from alternatives(schema["items"], (*path, LIST))


def walk(schema, path=()):
    for one, place in alternatives(schema, path):
        yield one, place
        for key, inner in one.get("properties", {}).items():
            yield from walk(inner, (*place, key))
        if isinstance(one.get("additionalProperties"), dict):
            yield from walk(one["additionalProperties"], (*place, "a"))


def nested(path, value):
    for step in reversed(path):
        value = [value] if step is LIST else {step: value}
    return value


def inline(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f'"{key}" = {inline(inner)}' for key, inner in value.items()) + "}"
    return "[" + ", ".join(map(inline, value)) + "]" if isinstance(value, list) else json.dumps(value)


TABLES = [(path, set(schema["properties"])) for schema, path in walk(SCHEMA) if "properties" in schema]
# What some keys need beside them before the reader looks at their values.
COMPANIONS = {
    ("passes", "cull"): {"mesh": "cube"},
    ("passes", "topology"): {"mesh": "cube"},
}


class Schema(KilnCase):
    def setUp(self):
        super().setUp()
        self.client = Client(KILN, os.environ | {"XDG_STATE_HOME": str(self.dir)})
        self.addCleanup(self.client.end)
        self.client.initialize(self.dir)
        self.path = self.dir / "kiln.toml"
        self.client.open(self.path, "")

    def complaints(self, path, value):
        *table, key = path
        companions = COMPANIONS.get((path[0], key), {})
        document = {"version": 1} | (nested(table, {key: value} | companions) if companions else nested(path, value))
        self.client.set_text(self.path, "".join(f'"{key}" = {inline(inner)}\n' for key, inner in document.items()))
        return [diagnostic["message"] for diagnostic in self.client.first_diagnostics(self.path)]

    def test_it_is_a_schema(self):
        VALIDATOR.check_schema(SCHEMA)

    def test_each_table_has_exactly_the_readers_keys(self):
        self.assertGreater(len(TABLES), 12)
        for path, keys in TABLES:
            known = {
                word
                for word in WORDS | keys
                if not any(f"has no key '{word}'" in said for said in self.complaints((*path, word), 1))
            }
            self.assertEqual(known, keys, path)

    def test_the_reader_enters_no_other_table(self):
        tables = {path for path, _ in TABLES}
        for path, keys in TABLES:
            for key in keys:
                for inner in ((), (LIST,), ("a",), ("a", LIST)):
                    said = self.complaints((*path, key, *inner, "no_such_key"), 1)
                    has_keys = any("has no key 'no_such_key'" in one for one in said)
                    self.assertEqual(has_keys, (*path, key, *inner) in tables, (path, key, inner))

    def test_each_choice_has_exactly_the_readers_words(self):
        for schema, path in walk(SCHEMA):
            if "enum" not in schema or path in (("version",), ("bake", "target_spv")):
                continue
            known = {
                word
                for word in WORDS | set(schema["enum"])
                if not any(f"cannot be '{word}'" in said for said in self.complaints(path, word))
            }
            self.assertEqual(known, set(schema["enum"]), path)

    def test_the_reader_takes_every_target_and_stage(self):
        for schema, path in walk(SCHEMA):
            if path[-1:] in (("target_env",), ("target_spv",), ("stage",)):
                for word in schema.get("enum", schema.get("examples")):
                    self.assertFalse([said for said in self.complaints(path, word) if word in said])

    def test_each_range_is_the_readers(self):
        checked = 0
        for schema, path in walk(SCHEMA):
            for said in self.complaints(path, 1e99) if "maximum" in schema else []:
                if bounds := re.search(r"(whole )?numbers? from (\S+) to (\S+)$", said):
                    stated = (schema["type"] == "integer", schema["minimum"], schema["maximum"])
                    self.assertEqual((bool(bounds[1]), float(bounds[2]), float(bounds[3])), stated, path)
                    checked += 1
        self.assertGreater(checked, 20)

    def test_every_manifest_of_the_repository_is_valid(self):
        folders = [ROOT / "assets", ROOT / "samples", ROOT / "tests"]
        manifests = [path.read_text(encoding="utf-8-sig") for folder in folders for path in folder.rglob("kiln.toml")]
        pages = "".join(page.read_text(encoding="utf-8") for page in (ROOT / "docs").glob("*.md"))
        manifests += re.findall(r"(?s)```toml\n(version = 1\n.*?)```", pages)
        self.assertGreater(len(manifests), 10)
        for text in manifests:
            VALIDATOR.validate(tomllib.loads(text))

    def test_a_misspelt_key_is_invalid(self):
        self.assertFalse(VALIDATOR.is_valid({"version": 1, "passes": [{"fragmnet": "a.frag"}]}))


if __name__ == "__main__":
    unittest.main()
