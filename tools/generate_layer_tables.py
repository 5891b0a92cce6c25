#!/usr/bin/env python3
"""Write the layer's tables of structures and commands from the newest Vulkan registry.

The tables give sizes and offsets for 64-bit programs as plain numbers. So the layer copies structures and records
commands that are newer than the Vulkan headers which it is built with.
"""

import argparse
import re
from dataclasses import dataclass, replace
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

LAYER = Path(__file__).resolve().parent.parent / "engine/layer"
ROOTS = (
    "VkCommandBufferBeginInfo VkComputePipelineCreateInfo VkDeviceCreateInfo VkGraphicsPipelineCreateInfo "
    "VkRayTracingPipelineCreateInfoKHR VkShaderCreateInfoEXT"
).split()
POINTER_SIZE = 8
SCALAR_SIZES = {
    **dict.fromkeys(["void", "char", "uint8_t", "int8_t"], 1),
    **dict.fromkeys(["uint16_t", "int16_t"], 2),
    **dict.fromkeys(["uint32_t", "int32_t", "int", "float"], 4),
    **dict.fromkeys(["uint64_t", "int64_t", "size_t", "double"], 8),
}
# A program may destroy these while a recording still names them.
HELD_HANDLES = {"VkPipelineLayout": "pipeline_layout", "VkRenderPass": "render_pass"}

# The registry leaves the rest of these rules to the specification's prose.

# Pointers that are only values to the driver, or that the layer clears.
VALUES = {"hostAddress", "pCheckpointMarker", "pShaderGroupCaptureReplayHandle"}
# Arrays that have an array for each geometry of the matching element of pInfos.
PER_GEOMETRY = {"ppBuildRangeInfos", "ppMaxPrimitiveCounts"}
LENGTHS = {"pViewportDepths": "viewportDepthCount"}
# Pointers that count only while another member has one of some values.
SELECTED = {
    "VkWriteDescriptorSet.pImageInfo": (
        "descriptorType",
        "SAMPLER COMBINED_IMAGE_SAMPLER SAMPLED_IMAGE STORAGE_IMAGE INPUT_ATTACHMENT SAMPLE_WEIGHT_IMAGE_QCOM "
        "BLOCK_MATCH_IMAGE_QCOM",
    ),
    "VkWriteDescriptorSet.pBufferInfo": (
        "descriptorType",
        "UNIFORM_BUFFER STORAGE_BUFFER UNIFORM_BUFFER_DYNAMIC STORAGE_BUFFER_DYNAMIC",
    ),
    "VkWriteDescriptorSet.pTexelBufferView": ("descriptorType", "UNIFORM_TEXEL_BUFFER STORAGE_TEXEL_BUFFER"),
    "VkCommandBufferInheritanceViewportScissorInfoNV.pViewportDepths": ("viewportScissor2D", "TRUE"),
}
# Pointers that are ignored when some state is dynamic. MAX_ENUM stands for a pipeline without attachments of its own.
IGNORED_WITH = {
    "VkAttachmentSampleCountInfoAMD.pColorAttachmentSamples": "MAX_ENUM",
    "VkCustomResolveCreateInfoEXT.pColorAttachmentFormats": "MAX_ENUM",
    "VkPipelineColorBlendStateCreateInfo.pAttachments": "COLOR_BLEND_EQUATION_EXT",
    "VkPipelineCoverageModulationStateCreateInfoNV.pCoverageModulationTable": "COVERAGE_MODULATION_TABLE_NV",
    "VkPipelineDiscardRectangleStateCreateInfoEXT.pDiscardRectangles": "DISCARD_RECTANGLE_EXT",
    "VkPipelineMultisampleStateCreateInfo.pSampleMask": "SAMPLE_MASK_EXT",
    "VkPipelineRenderingCreateInfo.pColorAttachmentFormats": "MAX_ENUM",
    "VkPipelineViewportExclusiveScissorStateCreateInfoNV.pExclusiveScissors": "EXCLUSIVE_SCISSOR_NV",
    "VkPipelineViewportShadingRateImageStateCreateInfoNV.pShadingRatePalettes": "VIEWPORT_SHADING_RATE_PALETTE_NV",
    "VkPipelineViewportStateCreateInfo.pScissors": "SCISSOR",
    "VkPipelineViewportStateCreateInfo.pViewports": "VIEWPORT",
    "VkPipelineViewportSwizzleStateCreateInfoNV.pViewportSwizzles": "VIEWPORT_SWIZZLE_NV",
    "VkPipelineViewportWScalingStateCreateInfoNV.pViewportWScalings": "VIEWPORT_W_SCALING_NV",
    "VkSampleLocationsInfoEXT.pSampleLocations": "SAMPLE_LOCATIONS_EXT",
}
# The other pointers that the registry does not vouch for. Each is null or good, or else the layer clears it first.
# One that is in no list makes the copy fail, so a newer registry cannot make the layer read garbage.
READABLE = re.compile(
    r"VkGraphicsPipelineCreateInfo\..*|.*\.(pVertexInfo|pIndexInfo|pColor|pClearValues|pSizes|pCounterBuffers"
    r"|pColorAttachmentLocations|pSetLayouts|pInheritanceInfo)"
)
ROLES = {
    "bind_pipeline": "BindPipeline",
    "bind_shaders": "BindShadersEXT",
    "execute": "ExecuteCommands",
    "begin_render_pass": "BeginRenderPass2?",
    "begin_rendering": "BeginRendering",
    "draw": "Draw.*",
    "dispatch": "Dispatch(Base|Indirect|Indirect2KHR)?",
    "trace": "TraceRays(Indirect)?KHR",
}


class UnknownType(Exception):
    """A type of a platform or a video codec, whose size the registry does not give."""


@dataclass(frozen=True)
class Field:
    """As the struct of this name in base/structures.hpp."""

    kind: str
    offset: int
    element: str = ""
    element_size: int = 0
    count: tuple[int, int] | None = None
    divisor: int = 1
    stride: int | None = None
    selector: tuple[int, int] | None = None
    ignored_with: int | None = None

    def moved(self, by: int) -> "Field":
        return replace(
            self,
            offset=self.offset + by,
            count=self.count and (self.count[0] + by, self.count[1]),
            selector=self.selector and (self.selector[0] + by, self.selector[1]),
        )


@dataclass
class Structure:
    size: int
    alignment: int
    fields: list[Field]
    structure_type: int = -1


def for_vulkan(elements: list[Element]) -> list[Element]:
    return [one for one in elements if "vulkan" in one.get("api", one.get("supported", "vulkan")).split(",")]


def declaration(member: Element) -> str:
    parts = [(child.text or "") * (child.tag != "comment") + (child.tail or "") for child in member]
    return (member.text or "") + "".join(parts)


def name_of(element: Element) -> str:
    return element.get("name") or element.findtext("name") or element.findtext("proto/name") or ""


def type_of(member: Element) -> str:
    return member.findtext("type") or ""


def round_up(size: int, alignment: int) -> int:
    return -(-size // alignment) * alignment


class Registry:
    def __init__(self, root: Element) -> None:
        owners = for_vulkan(root.findall("feature") + root.findall("extensions/extension"))
        self.required = {name_of(item) for owner in owners for item in owner.iterfind("require/*")}
        self.types = {name_of(one): one for one in for_vulkan(root.findall("types/type"))}
        self.commands = {name_of(one): one for one in for_vulkan(root.findall("commands/command"))}
        self.wide_enums = {name_of(one) for one in root.iterfind("enums[@bitwidth='64']")}
        self.values = {"VK_DYNAMIC_STATE_MAX_ENUM": 0x7FFFFFFF}
        for enum in root.findall("enums/enum") + [one for owner in owners for one in owner.iterfind("require/enum")]:
            if re.fullmatch(r"\d+", enum.get("value", "")):
                self.values[name_of(enum)] = int(enum.attrib["value"])
        for owner in owners:
            for enum in owner.iterfind("require/enum[@offset]"):
                extension = int(enum.get("extnumber") or owner.attrib["number"])
                self.values[name_of(enum)] = 1_000_000_000 + (extension - 1) * 1000 + int(enum.attrib["offset"])
        self.structures: dict[str, Structure] = {}
        self.wanted = list(ROOTS)

    def resolved(self, name: str) -> str:
        alias = self.types[name].get("alias")
        return self.resolved(alias) if alias else name

    def is_structure(self, name: str) -> bool:
        return self.types[name].get("category") in ("struct", "union")

    def scalar_size(self, name: str) -> int:
        if name in SCALAR_SIZES:
            return SCALAR_SIZES[name]
        name = self.resolved(name)
        match self.types[name].get("category"):
            case "handle" | "funcpointer":
                return POINTER_SIZE
            case "enum":
                return 8 if name in self.wide_enums else 4
            case "bitmask" | "basetype" if type_of(self.types[name]) and "*" not in declaration(self.types[name]):
                return self.scalar_size(type_of(self.types[name]))
        raise UnknownType(name)

    def value_of(self, name: str) -> Structure:
        """The layout of any type."""
        if self.is_structure(name):
            return self.structure(self.resolved(name))
        size = self.scalar_size(name)
        return Structure(size, size, [Field(HELD_HANDLES[name], 0)] if name in HELD_HANDLES else [])

    def length_of(self, member: Element) -> int:
        lengths = re.findall(r"\[(\w+)\]", declaration(member))
        total = 1
        for length in lengths:
            total *= self.values.get(length) or int(length)
        return total

    def structure(self, name: str) -> Structure:
        if name not in self.structures:
            element = self.types[name]
            members = for_vulkan(element.findall("member"))
            made = self.lay_out(name, members, is_union=element.get("category") == "union")
            made.structure_type = self.values.get(members[0].get("values", ""), -1)
            self.structures[name] = made
            self.wanted += [
                other
                for other, one in self.types.items()
                if name in one.get("structextends", "").split(",") and other in self.required
            ]
        return self.structures[name]

    def lay_out(self, owner: str, members: list[Element], *, is_union: bool = False) -> Structure:
        """Each parameter of a command takes eight bytes, as if it were a member."""
        is_command = owner.startswith("vkCmd")
        places: dict[str, tuple[int, int]] = {}
        whole = Structure(0, 1, [])
        for member in members:
            if ":" in declaration(member):
                raise UnknownType(owner)
            is_pointer = "*" in declaration(member) or (is_command and "[" in declaration(member))
            one = Structure(POINTER_SIZE, POINTER_SIZE, []) if is_pointer else self.value_of(type_of(member))
            size = one.size * (1 if is_pointer else self.length_of(member))
            alignment = POINTER_SIZE if is_command else one.alignment
            offset = 0 if is_union else round_up(whole.size, alignment)
            places[name_of(member)] = (offset, size)
            whole.size = max(whole.size, offset + size)
            whole.alignment = max(whole.alignment, alignment)
        whole.size = round_up(whole.size, whole.alignment)
        whole.fields = [field for member in members for field in self.fields_of(owner, member, places)]
        return whole

    def fields_of(self, owner: str, member: Element, places: dict[str, tuple[int, int]]) -> list[Field]:
        offset, size = places[name_of(member)]
        if "*" in declaration(member) or (owner.startswith("vkCmd") and "[" in declaration(member)):
            return self.pointer_fields(owner, member, places)
        if "selector" in member.attrib:
            union = self.resolved(type_of(member))
            return [
                replace(field.moved(offset), selector=(places[member.attrib["selector"]][0], self.values[value]))
                for choice in for_vulkan(self.types[union].findall("member"))
                for field in self.lay_out(union, [choice]).fields
                for value in choice.attrib["selection"].split(",")
            ]
        one = self.value_of(type_of(member))
        if one.fields and self.types[self.resolved(type_of(member))].get("category") == "union":
            return [Field("opaque", offset)]
        return [field.moved(start) for start in range(offset, offset + size, one.size) for field in one.fields]

    def pointer_fields(self, owner: str, member: Element, places: dict[str, tuple[int, int]]) -> list[Field]:
        name = name_of(member)
        path = f"{owner}.{name}"
        if name in VALUES:
            return []
        if name == "pNext":
            return [Field("chain", places[name][0])]
        is_vouched = "noautovalidity" not in member.attrib or READABLE.fullmatch(path)
        field = Field("opaque", places[name][0])
        if "const" in declaration(member) and (is_vouched or path in SELECTED or path in IGNORED_WITH):
            try:
                field = self.array_field(member, places)
            except UnknownType:
                return [field]
        if path in IGNORED_WITH:
            return [replace(field, ignored_with=self.values[f"VK_DYNAMIC_STATE_{IGNORED_WITH[path]}"])]
        if path not in SELECTED:
            return [field]
        selector, values = SELECTED[path]
        prefix = "VK_DESCRIPTOR_TYPE_" if selector == "descriptorType" else "VK_"
        return [replace(field, selector=(places[selector][0], self.values[prefix + one])) for one in values.split()]

    def array_field(self, member: Element, places: dict[str, tuple[int, int]]) -> Field:
        name, pointee = name_of(member), type_of(member)
        length, _, inner = LENGTHS.get(name, member.get("altlen", member.get("len", ""))).partition(",")
        field = Field("array", places[name][0])
        if length == "null-terminated":
            return replace(field, kind="text")
        if divided := re.fullmatch(r"\(?(\w+)(?: \+ \d+\))? / (\d+)", length):
            length, field = divided[1], replace(field, divisor=int(divided[2]))
        if length not in {"", *places} or (pointee == "void" and not length):
            raise UnknownType(name)
        one = self.value_of(pointee)
        field = replace(
            field,
            element=self.resolved(pointee) if one.fields and self.is_structure(pointee) else "",
            element_size=one.size * self.length_of(member),
            count=places.get(length),
            stride=places[member.attrib["stride"]][0] if "stride" in member.attrib else None,
        )
        if declaration(member).count("*") < 2:
            return field
        if name not in PER_GEOMETRY and inner != "1":
            raise UnknownType(name)
        return replace(field, kind="per_geometry" if name in PER_GEOMETRY else "pointers")

    def signature(self, parameters: list[Element]) -> str:
        """Only the size of a parameter matters to a call, and whether it is a float."""
        words = ["VkCommandBuffer"]
        for parameter in parameters:
            if re.search(r"[*[]", declaration(parameter)):
                words.append("Bits64")
            else:
                name = type_of(parameter)
                words.append("float" if name == "float" else f"Bits{8 * self.scalar_size(name)}")
        return f"void({', '.join(words)})"


def command_rows(registry: Registry) -> list[tuple[str, str, str, str]]:
    """The name, role, structure and signature of each command that returns nothing, aliases included."""
    rows = []
    for name in sorted(name for name in registry.commands.keys() & registry.required if name.startswith("vkCmd")):
        base = name
        while alias := registry.commands[base].get("alias"):
            base = alias
        command = registry.commands[base]
        if command.findtext("proto/type") != "void":
            continue
        parameters = for_vulkan(command.findall("param"))[1:]
        registry.structures[base] = registry.lay_out(base, parameters)
        sets_state = command.get("tasks") == "state" and re.match("vkCmd(Set|Bind|Push)", base)
        roles = [role for role, pattern in ROLES.items() if re.fullmatch(f"vkCmd(?:{pattern})", base)]
        rows.append((name, [*roles, "state" if sets_state else "other"][0], base, registry.signature(parameters)))
    return rows


def field_row(field: Field, numbers: dict[str, int]) -> str:
    members = {
        "kind": f"Field::Kind::{field.kind}",
        "offset": field.offset,
        "element": numbers.get(field.element),
        "element_size": field.element_size or None,
        "count_offset": field.count and field.count[0],
        "count_size": field.count and field.count[1],
        "divisor": field.divisor if field.divisor != 1 else None,
        "stride_offset": field.stride,
        "selector_offset": field.selector and field.selector[0],
        "selector_value": field.selector and field.selector[1],
        "ignored_with": field.ignored_with,
    }
    return "{" + ", ".join(f".{name} = {value}" for name, value in members.items() if value is not None) + "},\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("registry", type=Path, help="the path of vk.xml")
    root = ElementTree.parse(parser.parse_args().registry).getroot()
    version = "".join(next(root.iterfind("types/type[name='VK_HEADER_VERSION']")).itertext()).split()[-1]
    notice = f"// Generated by tools/generate_layer_tables.py from vk.xml {version}.\n"

    registry = Registry(root)
    commands = command_rows(registry)
    while registry.wanted:
        try:
            registry.value_of(registry.wanted.pop())
        except UnknownType:
            continue
    listed = {name: one for name, one in registry.structures.items() if one.fields or name.startswith("vkCmd")}
    names = sorted(listed, key=lambda name: (listed[name].structure_type, name))
    numbers = {name: number for number, name in enumerate(names)}

    # Most structures have only a chain, and share its row.
    starts: dict[tuple[Field, ...], int] = {}
    fields: list[Field] = []
    structures = notice
    for name in names:
        one = listed[name]
        start = starts.setdefault(tuple(one.fields), len(fields))
        if start == len(fields):
            fields += one.fields
        structures += f'{{"{name}", {one.structure_type}, {one.size}, {start}, {len(one.fields)}}},\n'
    (LAYER / "base/generated/structures.inc").write_text(structures)
    (LAYER / "base/generated/fields.inc").write_text(notice + "".join(field_row(one, numbers) for one in fields))
    rows = [f"KILN_COMMAND({name}, {role}, {numbers[base]}, {call})\n" for name, role, base, call in commands]
    (LAYER / "commands/generated/commands.inc").write_text(notice + "".join(rows))


if __name__ == "__main__":
    main()
