// Entry points, with their inputs, outputs, built-ins and modes.
#include <algorithm>

#include "shadergen/frontends/builder/codegen.hpp"

namespace kiln::emit {
namespace {

using spirv::ExecutionMode;
using SpvBuiltIn = spirv::BuiltIn;

/// Above what any device offers.
constexpr std::uint32_t max_locations = 256;
constexpr std::uint32_t max_distances = 8;

struct BuiltInInfo {
  SpvBuiltIn built_in;
  const char* name;
  Type type;
  /// The stages where it is an input, and those where it is an output.
  std::uint8_t input_of;
  std::uint8_t output_of = 0;
};

/// In the order of BuiltIn.
constexpr BuiltInInfo built_in_infos[] = {
    {SpvBuiltIn::VertexIndex, "gl_VertexIndex", sint, in_vertex},
    {SpvBuiltIn::InstanceIndex, "gl_InstanceIndex", sint, in_vertex},
    {SpvBuiltIn::BaseVertex, "gl_BaseVertex", sint, in_vertex},
    {SpvBuiltIn::BaseInstance, "gl_BaseInstance", sint, in_vertex},
    {SpvBuiltIn::DrawIndex, "gl_DrawID", sint, in_vertex},
    {SpvBuiltIn::Position, "gl_Position", vec4, 0, in_vertex},
    {SpvBuiltIn::PointSize, "gl_PointSize", real32, 0, in_vertex},
    {SpvBuiltIn::ClipDistance, "gl_ClipDistance", real32, in_fragment, in_vertex},
    {SpvBuiltIn::CullDistance, "gl_CullDistance", real32, in_fragment, in_vertex},
    {SpvBuiltIn::FragCoord, "gl_FragCoord", vec4, in_fragment},
    {SpvBuiltIn::FrontFacing, "gl_FrontFacing", truth, in_fragment},
    {SpvBuiltIn::PointCoord, "gl_PointCoord", vec2, in_fragment},
    {SpvBuiltIn::PrimitiveId, "gl_PrimitiveID", sint, in_fragment},
    {SpvBuiltIn::Layer, "gl_Layer", sint, in_fragment},
    {SpvBuiltIn::SampleId, "gl_SampleID", sint, in_fragment},
    {SpvBuiltIn::SamplePosition, "gl_SamplePosition", vec2, in_fragment},
    {SpvBuiltIn::SampleMask, "gl_SampleMaskIn", sint, in_fragment},
    {SpvBuiltIn::HelperInvocation, "gl_HelperInvocation", truth, in_fragment},
    {SpvBuiltIn::FragDepth, "gl_FragDepth", real32, 0, in_fragment},
    {SpvBuiltIn::SampleMask, "gl_SampleMask", sint, 0, in_fragment},
    {SpvBuiltIn::GlobalInvocationId, "gl_GlobalInvocationID", uvec3, in_compute},
    {SpvBuiltIn::LocalInvocationId, "gl_LocalInvocationID", uvec3, in_compute},
    {SpvBuiltIn::LocalInvocationIndex, "gl_LocalInvocationIndex", uint, in_compute},
    {SpvBuiltIn::WorkgroupId, "gl_WorkGroupID", uvec3, in_compute},
    {SpvBuiltIn::NumWorkgroups, "gl_NumWorkGroups", uvec3, in_compute},
    {SpvBuiltIn::SubgroupId, "gl_SubgroupID", uint, in_compute},
    {SpvBuiltIn::NumSubgroups, "gl_NumSubgroups", uint, in_compute},
    {SpvBuiltIn::ViewIndex, "gl_ViewIndex", sint, in_graphics},
    {SpvBuiltIn::SubgroupSize, "gl_SubgroupSize", uint, in_any},
    {SpvBuiltIn::SubgroupLocalInvocationId, "gl_SubgroupInvocationID", uint, in_any},
    {SpvBuiltIn::SubgroupEqMask, "gl_SubgroupEqMask", uvec4, in_any},
    {SpvBuiltIn::SubgroupGeMask, "gl_SubgroupGeMask", uvec4, in_any},
    {SpvBuiltIn::SubgroupGtMask, "gl_SubgroupGtMask", uvec4, in_any},
    {SpvBuiltIn::SubgroupLeMask, "gl_SubgroupLeMask", uvec4, in_any},
    {SpvBuiltIn::SubgroupLtMask, "gl_SubgroupLtMask", uvec4, in_any},
};

constexpr std::uint32_t mode_bit(Mode mode) { return 1U << spirv::word(mode); }

/// Why Vulkan has no such input or output, or null. `item` is its type without array dimensions.
const char* varying_fault(Stage stage, bool output, Type item, const Varying& varying) {
  const bool colour = stage == Stage::fragment && output;
  const bool between_stages = (stage == Stage::vertex) == output;
  const std::uint32_t bits = bits_of(item.scalar);
  if (stage == Stage::compute) return "a compute shader has no inputs or outputs";
  if (!is_number(item.scalar) || bits == 8) return "it must hold numbers of 16 bits or more";
  if (colour && (is_matrix(item) || bits == 64)) return "a colour is no matrix, and has at most 32 bits";
  if (!between_stages &&
      (varying.interpolation != Interpolation::smooth || varying.at != SamplePoint::centre)) {
    return "only what goes from the vertex to the fragment stage is interpolated";
  }
  if (varying.second_source && !colour) return "only a fragment output can be a second source";
  const std::uint32_t size = bits == 64 ? 2 : 1;
  if (varying.component != 0 && (is_matrix(item) || varying.component % size != 0 ||
                                 std::uint64_t{varying.component} + item.rows * size > 4)) {
    return "it does not fit at that component";
  }
  return nullptr;
}

void claim_location(const Codegen& c, EntryRecord& entry, const LocationUse& use) {
  for (const LocationUse& other : entry.locations) {
    if (other.space != use.space || other.location != use.location) continue;
    const bool alike = other.scalar == use.scalar &&
                       other.varying.interpolation == use.varying.interpolation &&
                       other.varying.at == use.varying.at;
    if (alike && (other.components & use.components) == 0) continue;
    refuse(codes::builder_location_clash, "'{}' and '{}' both take location {}", c.roots[other.root].name,
           c.roots[use.root].name, use.location);
  }
  entry.locations.push_back(use);
}

void decorate_varying(Codegen& c, Id id, std::uint32_t location, const Varying& varying) {
  c.declare.decorate(id, Decoration::Location, location);
  if (varying.component != 0) c.declare.decorate(id, Decoration::Component, varying.component);
  if (varying.interpolation == Interpolation::flat) c.declare.decorate(id, Decoration::Flat);
  if (varying.interpolation == Interpolation::no_perspective)
    c.declare.decorate(id, Decoration::NoPerspective);
  if (varying.at == SamplePoint::centroid) c.declare.decorate(id, Decoration::Centroid);
  if (varying.at == SamplePoint::sample) c.declare.decorate(id, Decoration::Sample);
  if (varying.second_source) {
    c.require_feature("dualSrcBlend", "a second blend source");
    c.declare.decorate(id, Decoration::Index, 1);
  }
}

std::uint32_t add_interface_variable(Codegen& c, EntryPoint entry, std::string_view name, Type type,
                                     bool output) {
  return c.add_global({.storage = output ? StorageClass::Output : StorageClass::Input,
                       .access = output ? Access::read_write : Access::read_only,
                       .entry = entry.index,
                       .name = std::string(name)},
                      c.declare.type(type));
}

Place add_varying(Codegen& c, EntryPoint entry, bool output, const Field& variable, std::uint32_t location,
                  const Varying& varying) {
  EntryRecord& record = c.look_up(c.entries, entry);
  c.check_sized(variable.type);
  Type item = variable.type;
  std::uint64_t vectors = 1;
  if (item.composite != 0 && c.types[item].is_array() && !c.types[item].specialized) {
    vectors = c.types[item].length;
    item = c.types[item].element;
  }
  if (const char* fault = varying_fault(record.stage, output, item, varying)) {
    refuse(codes::builder_declaration, "{} '{}' cannot be declared: {}", c.name(variable.type), variable.name,
           fault);
  }
  const std::uint32_t root = add_interface_variable(c, entry, variable.name, variable.type, output);

  // A 64-bit vector of three or four components runs on into a second location.
  const std::uint32_t mask = ((1U << item.rows * (bits_of(item.scalar) == 64 ? 2 : 1)) - 1)
                             << varying.component;
  const std::uint32_t span = mask > 0xF ? 2 : 1;
  const std::uint64_t count = vectors * item.columns * span;
  check_limit(location + count, max_locations, "locations");
  const std::uint32_t space = varying.second_source ? 2 : output ? 1 : 0;
  for (std::uint32_t i = 0; i < count; ++i) {
    claim_location(c, record,
                   {space, location + i, mask >> (i % span * 4) & 0xF, item.scalar, varying, root});
  }
  decorate_varying(c, c.roots[root].id, location, varying);
  return c.publish(PlaceRecord{.type = variable.type, .root = root});
}

Place add_built_in(Codegen& c, EntryPoint entry, const BuiltInInfo& info, std::uint32_t length) {
  const Stage stage = c.entries[entry.index].stage;
  const unsigned stage_bit = 1U << stage_slot(stage);
  if (((info.input_of | info.output_of) & stage_bit) == 0) {
    refuse(codes::builder_stage, "a {} shader has no {}", to_string(stage), info.name);
  }
  const bool distances =
      info.built_in == SpvBuiltIn::ClipDistance || info.built_in == SpvBuiltIn::CullDistance;
  if (length == 0 || length > (distances ? max_distances : 1)) {
    refuse(codes::builder_range, "{} cannot have length {}", info.name, length);
  }
  const bool mask = info.built_in == SpvBuiltIn::SampleMask;
  const Type type = distances || mask ? c.types.array(info.type, length) : info.type;
  const std::uint32_t root =
      add_interface_variable(c, entry, info.name, type, (info.output_of & stage_bit) != 0);
  c.roots[root].built_in = true;
  c.declare.decorate(c.roots[root].id, Decoration::BuiltIn, info.built_in);
  // The mask is an array only for the sake of more than 32 samples.
  return c.publish(
      PlaceRecord{.type = mask ? info.type : type, .root = root, .index = mask ? c.declare.u32(0) : 0});
}

/// Legalizing lowers LocalSizeId for a target that lacks it.
void declare_workgroup_size(Codegen& c, EntryRecord& entry) {
  auto& [x, y, z] = entry.workgroup_size;
  spirv::Code& modes = c.module[Section::execution_modes];
  if (std::min({x.constancy, y.constancy, z.constancy}) == Constancy::specialized) {
    modes.emit(Spv::ExecutionModeId, entry.function, ExecutionMode::LocalSizeId, x.id, y.id, z.id);
  } else {
    modes.emit(Spv::ExecutionMode, entry.function, ExecutionMode::LocalSize, x.bits, y.bits, z.bits);
  }
}

}  // namespace

/// Legalizing fills in the interfaces, and adds the modes that follow from the code.
void Codegen::declare_entry_points() {
  using enum spirv::ExecutionModel;
  constexpr std::array models{Vertex, Fragment, GLCompute};
  constexpr ExecutionMode requested_modes[] = {ExecutionMode::EarlyFragmentTests, ExecutionMode::DepthGreater,
                                               ExecutionMode::DepthLess, ExecutionMode::DepthUnchanged};
  if (entries.empty()) refuse(codes::builder_declaration, "the module has no entry point");
  for (EntryRecord& entry : entries) {
    if (entry.function == 0)
      refuse(codes::builder_declaration, "the {} shader has no body", to_string(entry.stage));
    module[Section::entry_points].emit(Spv::EntryPoint, models[stage_slot(entry.stage)], entry.function,
                                       std::string_view(entry.name));
    if (entry.stage == Stage::compute) declare_workgroup_size(*this, entry);
    for (std::size_t i = 0; i < std::size(requested_modes); ++i) {
      if ((entry.modes >> i & 1) != 0)
        module[Section::execution_modes].emit(Spv::ExecutionMode, entry.function, requested_modes[i]);
    }
  }
}

EntryPoint Emitter::entry_point(Stage stage) {
  return codegen_->run([&](Codegen& c) {
    if (stage != Stage::vertex && stage != Stage::fragment && stage != Stage::compute) {
      refuse(codes::builder_stage, "only vertex, fragment and compute shaders can be built");
    }
    const Computed one{.bits = 1, .constancy = Constancy::constant};
    return EntryPoint{this, c.entries.add({.stage = stage, .workgroup_size = {one, one, one}})};
  });
}

Place Emitter::input(EntryPoint entry, std::string_view name, Type type, std::uint32_t location,
                     Varying varying) {
  return codegen_->run(
      [&](Codegen& c) { return add_varying(c, entry, false, {name, type}, location, varying); });
}

Place Emitter::output(EntryPoint entry, std::string_view name, Type type, std::uint32_t location,
                      Varying varying) {
  return codegen_->run(
      [&](Codegen& c) { return add_varying(c, entry, true, {name, type}, location, varying); });
}

Place Emitter::built_in(EntryPoint entry, BuiltIn which, std::uint32_t length) {
  return codegen_->run([&](Codegen& c) {
    std::vector<BuiltInUse>& used = c.look_up(c.entries, entry).built_ins;
    const BuiltInInfo& info = entry_for(built_in_infos, which);
    const auto known = std::ranges::find(used, which, &BuiltInUse::which);
    if (known == used.end())
      return used.emplace_back(BuiltInUse{which, length, add_built_in(c, entry, info, length)}).place;
    if (known->length != length)
      refuse(codes::builder_declaration, "{} has length {} already", info.name, known->length);
    return known->place;
  });
}

void Emitter::set_mode(EntryPoint entry, Mode mode) {
  const Place position = mode == Mode::invariant_position ? built_in(entry, BuiltIn::position) : Place{};
  codegen_->run([&](Codegen& c) {
    EntryRecord& record = c.look_up(c.entries, entry);
    if (mode > Mode::invariant_position ||
        (mode != Mode::invariant_position && record.stage != Stage::fragment)) {
      refuse(codes::builder_stage, "a {} shader has no such mode", to_string(record.stage));
    }
    if ((record.modes & mode_bit(mode)) != 0) return;
    constexpr std::uint32_t depth =
        mode_bit(Mode::depth_greater) | mode_bit(Mode::depth_less) | mode_bit(Mode::depth_unchanged);
    if ((record.modes & depth) != 0 && (mode_bit(mode) & depth) != 0) {
      refuse(codes::builder_declaration, "a shader can make only one promise about its depth");
    }
    record.modes |= mode_bit(mode);
    if (mode == Mode::invariant_position)
      c.declare.decorate(c.roots[c.place(position).root].id, Decoration::Invariant);
  });
}

void Emitter::set_workgroup_size(EntryPoint entry, Operand x, Operand y, Operand z) {
  codegen_->run([&](Codegen& c) {
    EntryRecord& record = c.look_up(c.entries, entry);
    if (record.stage != Stage::compute) refuse(codes::builder_stage, "only a compute shader has workgroups");
    const Operand sizes[] = {x, y, z};
    for (std::size_t i = 0; i < std::size(sizes); ++i) {
      const Computed size = record.workgroup_size[i] = c.resolve_as(sizes[i], uint, "a workgroup's size");
      if (size.constancy == Constancy::varying)
        refuse(codes::builder_type, "a workgroup's size must be constant");
      if (size.bits == 0) refuse(codes::builder_range, "a workgroup's size cannot be 0");
    }
  });
}

}  // namespace kiln::emit
