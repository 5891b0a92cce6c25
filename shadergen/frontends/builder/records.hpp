// What the emitter remembers about the things behind its handles.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include <kiln/emitter.hpp>

#include "shadergen/frontends/builder/declarations.hpp"

namespace kiln::emit {

/// Numbers the structured scopes of all functions. A scope that is open dominates the code being written, so
/// that is the whole test of whether a value may be used. 0 is the module's scope.
using ScopeId = std::uint32_t;

enum class Constancy : std::uint8_t { varying, specialized, constant };

struct Computed {
  Id id = 0;
  ScopeId scope = 0;
  Type type;
  /// A scalar constant's, or a specialization constant's default. Sign-extended if it is signed.
  std::uint64_t bits = 0;
  Constancy constancy = Constancy::varying;
  bool non_uniform = false;
};

enum Stages : std::uint8_t { in_vertex = 1, in_fragment = 2, in_compute = 4, in_graphics = 3, in_any = 7 };

/// The place of the stage's bit in Stages.
constexpr std::size_t stage_slot(Stage stage) {
  return stage == Stage::vertex ? 0 : stage == Stage::fragment ? 1 : 2;
}

/// What a function, with all that it calls, asks of an entry point that reaches it.
struct Demands {
  /// For the vertex, fragment and compute stage: something that rules it out, or null.
  std::array<const char*, 3> forbidden_by{};
  /// The entry point whose inputs or outputs it uses, and the block of push constants that it reads.
  std::uint32_t entry = 0;
  std::uint32_t push_block = 0;
};

/// The start of access chains: a variable, a parameter, or a pointer that was computed.
struct Root {
  Id id = 0;
  spirv::StorageClass storage = spirv::StorageClass::Function;
  Access access = Access::read_write;
  /// Each is 0 unless it has to do with one.
  std::uint32_t entry = 0;
  std::uint32_t block = 0;
  std::uint32_t descriptor = 0;
  bool built_in = false;
  std::string name;
};

/// One link of an access chain. Nothing is emitted until it is used, so it can be made outside functions.
struct PlaceRecord {
  Type type;
  LayoutId layout = 0;
  std::uint32_t root = 0;
  /// The link before, and this link's index. Either may be 0.
  std::uint32_t parent = 0;
  Id index = 0;
  ScopeId scope = 0;
  /// The place of the sampler that an image was combined with.
  std::uint32_t sampler = 0;
  /// It stands for the same part of every descriptor of an array, and its next index picks one.
  bool needs_descriptor_index = false;
  bool non_uniform = false;
};

struct BlockRecord {
  /// Reserved at once, and declared when the members are all known.
  Id struct_id = 0;
  Id struct_pointer = 0;
  std::uint32_t root = 0;
  DescriptorType kind = DescriptorType::uniform_buffer;
  Slot slot;
  Count count;
  AlignmentRule rule;
  bool is_uniform = false;
  std::vector<MemberPlacement> members;
  std::vector<std::string> member_names;
};

constexpr bool is_storage_image(DescriptorType kind) {
  return kind == DescriptorType::storage_image || kind == DescriptorType::storage_texel_buffer;
}

struct DescriptorRecord {
  DescriptorType kind = DescriptorType::sampler;
  ImageType image;
  Count count;
  Scalar texel = Scalar::f32;
  Id image_type = 0;
  /// What loading one descriptor gives.
  Id handle_type = 0;
};

struct BindingRecord {
  Slot slot;
  DescriptorType kind = DescriptorType::sampler;
  std::string name;
};

/// The components of one location that an input or an output takes.
struct LocationUse {
  /// Inputs, outputs and second sources count apart.
  std::uint32_t space = 0;
  std::uint32_t location = 0;
  std::uint32_t components = 0;
  Scalar scalar = Scalar::none;
  Varying varying;
  std::uint32_t root = 0;
};

struct BuiltInUse {
  BuiltIn which;
  std::uint32_t length = 0;
  Place place;
};

struct EntryRecord {
  Stage stage = Stage::fragment;
  /// 0 until its body begins.
  Id function = 0;
  std::string name;
  std::vector<LocationUse> locations;
  std::vector<BuiltInUse> built_ins;
  /// A bit for each Mode.
  std::uint32_t modes = 0;
  std::array<Computed, 3> workgroup_size;
};

struct ParameterRecord {
  Type type;
  bool inout = false;
  /// Of its value or its place.
  std::uint32_t handle = 0;
};

struct FunctionRecord {
  Id id = 0;
  std::string name;
  Type result;
  std::vector<ParameterRecord> parameters;
  Demands demands;
  bool ended = false;
};

/// An open function, if, loop or switch.
struct Construct {
  enum class Part : std::uint8_t { function, then, otherwise, loop, step, before_cases, a_case };

  Part part = Part::function;
  ScopeId scope = 0;
  Id merge = 0;
  bool merge_reached = false;
  /// A loop's blocks.
  Id header = 0;
  Id step = 0;
  /// Where in the body an if's false label is, or a switch's OpSwitch belongs.
  std::size_t branch_at = 0;
  Computed selector;
  Id default_label = 0;
  std::vector<std::pair<std::uint64_t, Id>> cases;
};

/// An instruction that goes into the body at a word that has already been passed.
struct Splice {
  std::size_t body_at = 0;
  std::size_t spliced_at = 0;
};

struct OpenFunction {
  /// 0 outside functions.
  std::uint32_t record = 0;
  ScopeId scope = 0;
  bool reachable = false;
  std::uint32_t variables = 0;
  /// From OpFunction to the last OpVariable, which SPIR-V wants before all other code.
  spirv::Code head;
  spirv::Code body;
  spirv::Code spliced;
  std::vector<Splice> splices;
  /// Where each run of code that has no source line yet starts. A line ends with its block.
  std::vector<std::size_t> unmarked;
  std::vector<Construct> constructs;

  /// Keeps the memory.
  void clear() {
    record = scope = variables = 0;
    reachable = false;
    for (spirv::Code* code : {&head, &body, &spliced}) code->clear();
    splices.clear();
    unmarked.clear();
    constructs.clear();
  }
};

}  // namespace kiln::emit
