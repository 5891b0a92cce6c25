#!/usr/bin/env python3
"""Regenerates Kiln's SPIR-V grammar and Vulkan registry tables. Give it the newest inputs there are."""

import argparse
import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

Entry = dict[str, Any]

ROOT = Path(__file__).resolve().parent.parent
NEVER = 255
QUANTIFIERS = {None: "one", "?": "optional", "*": "any"}
ID_KINDS = {"IdResultType", "IdResult", "IdRef", "IdScope", "IdMemorySemantics", "PairIdRefIdRef"}
IDLESS_KINDS = {"LiteralInteger", "LiteralString", "LiteralContextDependentNumber", "SelectionControl"}


def wrap(items: Iterable[str]) -> str:
    lines = [" "]
    for item in items:
        if len(lines[-1]) + len(item) > 108:
            lines.append(" ")
        lines[-1] += f" {item},"
    return "\n".join(lines)


def enum(name: str, base: str, items: Iterable[str]) -> str:
    return f"enum class {name} : std::{base} {{\n{wrap(items)}\n}};\n"


def table(element: str, name: str, rows: Iterable[str]) -> str:
    return f"constexpr {element} {name}[] = {{\n{wrap(rows)}\n}};\n"


def write(path: str, source: str, parts: Iterable[str]) -> None:
    banner = f"// Made by tools/generate_tables.py from {source}. Do not edit.\n// clang-format off\n"
    (ROOT / path).write_text(banner + "\n".join(parts), encoding="utf-8")


def value_of(enumerant: Entry) -> int:
    return int(str(enumerant["value"]), 0)


def spellings(entry: Entry, key: str) -> list[str]:
    return [entry[key], *entry.get("aliases", [])]


def minor(version: str) -> int:
    return NEVER if version == "None" else int(version.split(".")[1])


def class_name(instruction: Entry) -> str:
    return str(instruction["class"]).lstrip("@").title().replace("-", "").replace("_", "")


class Pool:
    """One flat array, in which equal runs are stored once."""

    def __init__(self) -> None:
        self.items: list[str] = []
        self.starts: dict[tuple[str, ...], int] = {}

    def run(self, items: Iterable[str]) -> str:
        key = tuple(items)
        if key not in self.starts:
            self.starts[key] = len(self.items)
            self.items += key
        return f"{{{self.starts[key]}, {len(key)}}}"


class Grammar:
    def __init__(self, folder: Path, registry_extensions: Iterable[str]) -> None:
        core = json.loads((folder / "spirv.core.grammar.json").read_text(encoding="utf-8"))
        glsl = json.loads((folder / "extinst.glsl.std.450.grammar.json").read_text(encoding="utf-8"))
        self.source = f"SPIR-V {core['major_version']}.{core['minor_version']} revision {core['revision']}"
        self.glsl: list[Entry] = glsl["instructions"]
        self.instructions: list[Entry] = sorted(core["instructions"], key=lambda entry: int(entry["opcode"]))
        self.kinds: dict[str, Entry] = {kind["kind"]: kind for kind in core["operand_kinds"]}
        self.capabilities = {
            name: value_of(entry)
            for entry in self.kinds["Capability"]["enumerants"]
            for name in spellings(entry, "enumerant")
        }
        enumerants = [entry for kind in self.kinds.values() for entry in kind.get("enumerants", [])]
        mentioned = {name for entry in self.instructions + enumerants for name in entry.get("extensions", [])}
        self.extensions = sorted(mentioned.union(registry_extensions))
        self.operand_pool = Pool()
        self.capability_pool = Pool()
        self.extension_pool = Pool()

    def enums(self) -> list[str]:
        opcodes = (
            f"{name[2:]} = {entry['opcode']}"
            for entry in self.instructions
            for name in spellings(entry, "opname")
        )
        parts = [
            "#pragma once\n\n#include <cstdint>\n\nnamespace kiln::spirv {\n",
            enum("Op", "uint16_t", opcodes),
            enum("OpClass", "uint8_t", sorted({class_name(entry) for entry in self.instructions})),
            enum("OperandKind", "uint8_t", [*self.kinds, "Opaque"]),
            enum("Extension", "uint16_t", (name.removeprefix("SPV_") for name in self.extensions)),
            enum("GlslStd450", "uint32_t", (f"{entry['opname']} = {entry['opcode']}" for entry in self.glsl)),
        ]
        for name, kind in self.kinds.items():
            items = [
                f"{name if spelling[0].isdigit() else ''}{spelling} = {entry['value']}"
                for entry in kind.get("enumerants", [])
                for spelling in spellings(entry, "enumerant")
            ]
            if items:
                parts.append(enum(name, "uint32_t", items))
        return [*parts, "}  // namespace kiln::spirv\n"]

    def operands(self, operands: list[Entry]) -> str:
        return self.operand_pool.run(
            f"{{K::{operand['kind']}, Q::{QUANTIFIERS[operand.get('quantifier')]}}}" for operand in operands
        )

    def availability(self, entry: Entry) -> str:
        capabilities = self.capability_pool.run(f"C::{name}" for name in entry.get("capabilities", []))
        extensions = self.extension_pool.run(
            f"E::{name.removeprefix('SPV_')}" for name in entry.get("extensions", [])
        )
        first, last = minor(entry.get("version", "1.0")), minor(entry.get("lastVersion", "None"))
        free = not {"Shader", "Matrix"}.isdisjoint(entry.get("capabilities") or ["Shader"])
        universal = str(free and first == 0 and last == NEVER).lower()
        return f"{{{universal}, {first}, {last}, {capabilities}, {extensions}}}"

    def instruction_row(self, entry: Entry) -> str:
        operands = entry.get("operands", [])
        kinds = [operand["kind"] for operand in operands]
        leading = next((i for i, kind in enumerate(kinds) if kind not in ID_KINDS), len(kinds))
        if leading == len(kinds) and operands and operands[-1].get("quantifier") == "*":
            leading = 0xFFFF
        plain_tail = all(kind in IDLESS_KINDS for kind in kinds[leading:])
        enumerated = any("enumerants" in self.kinds[kind] for kind in kinds)
        required = sum("quantifier" not in operand for operand in operands)
        flags = ", ".join(
            str(flag).lower() for flag in ("IdResultType" in kinds, "IdResult" in kinds, plain_tail, enumerated)
        )
        return (
            f'{{"{entry["opname"]}", Op::{entry["opname"][2:]}, OpClass::{class_name(entry)}, {flags}, '
            f"{required}, {leading}, {self.operands(operands)}, {self.availability(entry)}}}"
        )

    def tables(self) -> list[str]:
        instructions = [self.instruction_row(entry) for entry in self.instructions]
        enumerants: list[str] = []
        kinds = []
        for name, kind in self.kinds.items():
            entries = sorted(kind.get("enumerants", []), key=value_of)
            is_mask = str(kind["category"] == "BitEnum").lower()
            kinds.append(f'{{"{name}", {is_mask}, {{{len(enumerants)}, {len(entries)}}}}}')
            enumerants += (
                f'{{"{entry["enumerant"]}", {entry["value"]}, '
                f"{self.operands(entry.get('parameters', []))}, {self.availability(entry)}}}"
                for entry in entries
            )
        return [
            "using C = Capability;\nusing E = Extension;\nusing K = OperandKind;\nusing Q = Quantifier;\n",
            table("OpInfo", "op_table", instructions),
            table("KindInfo", "kind_table", [*kinds, '{"Opaque", false, {0, 0}}']),
            table("EnumerantInfo", "enumerant_table", enumerants),
            table("OperandInfo", "operand_pool", self.operand_pool.items),
            table("Capability", "capability_pool", self.capability_pool.items),
            table("Extension", "extension_pool", self.extension_pool.items),
            table("std::string_view", "extension_names", (f'"{name}"' for name in self.extensions)),
        ]


def enable_row(key: str, enable: ElementTree.Element, promotions: dict[str, str]) -> str:
    """One way to enable something: a feature, if any, on top of a Vulkan version or a Vulkan extension."""
    feature = enable.get("feature", "")
    if "property" in enable.attrib:
        feature = enable.attrib["member" if enable.get("value") == "VK_TRUE" else "value"]
    providers = (enable.get("version") or enable.get("extension") or enable.get("requires") or "").split(",")
    if feature:
        # A feature came into the core with its extension, whichever structure the registry names for it.
        providers += [promotions[name] for name in providers if "_VERSION_" in promotions.get(name, "")]
    versions = [int(name[-1]) for name in providers if "_VERSION_" in name]
    extensions = [name for name in providers if "_VERSION_" not in name] or [""]
    return ", ".join(f'{{{key}, {min(versions, default=NEVER)}, "{name}", "{feature}"}}' for name in extensions)


def registry_tables(registry: ElementTree.Element, grammar: Grammar) -> list[str]:
    promotions = {entry.attrib["name"]: entry.get("promotedto", "") for entry in registry.findall("extensions/*")}

    def rows(path: str, keys: dict[str, int]) -> list[str]:
        # Matching by number makes the registry's older spellings agree with the grammar's.
        known = [entry for entry in registry.findall(path) if entry.attrib["name"] in keys]
        known.sort(key=lambda entry: keys[entry.attrib["name"]])
        return [enable_row(str(keys[entry.attrib["name"]]), enable, promotions) for entry in known for enable in entry]

    extensions = {name: number for number, name in enumerate(grammar.extensions)}
    return [
        table("Enable", "capability_enables", rows("spirvcapabilities/*", grammar.capabilities)),
        table("Enable", "extension_enables", rows("spirvextensions/*", extensions)),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("grammar", type=Path, help="SPIRV-Headers' include/spirv/unified1 folder")
    parser.add_argument("registry", type=Path, help="Vulkan's vk.xml")
    arguments = parser.parse_args()

    registry = ElementTree.parse(arguments.registry).getroot()
    listed = (entry.attrib["name"] for entry in registry.findall("spirvextensions/*"))
    grammar = Grammar(arguments.grammar, listed)
    revision = next(
        "".join(entry.itertext()).split()[-1]
        for entry in registry.findall("types/type[name='VK_HEADER_VERSION']")
        if "vulkan" in entry.get("api", "vulkan").split(",")
    )
    write("shadergen/spirv/generated/enums.hpp", grammar.source, grammar.enums())
    write("shadergen/spirv/generated/grammar.inc", grammar.source, grammar.tables())
    write("shadergen/target/generated/registry.inc", f"vk.xml {revision}", registry_tables(registry, grammar))


if __name__ == "__main__":
    main()
