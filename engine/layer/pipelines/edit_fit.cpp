#include "engine/layer/pipelines/edit_fit.hpp"

#include <algorithm>

#include <fmt/core.h>

#include <kiln/pipeline_layout.hpp>
#include <kiln/utf8_path.hpp>

namespace kiln::layer {
namespace {

/// What a shader reads from a vertex attribute of that format.
BaseType attribute_type(VkFormat format) {
  struct Run {
    VkFormat first, last;
    /// The formats of one size come in groups, with UINT at this place and SINT after it.
    int group, unsigned_place;
  };
  for (const auto& [first, last, group, place] :
       {Run{VK_FORMAT_R8_UNORM, VK_FORMAT_A8B8G8R8_SRGB_PACK32, 7, 4},
        Run{VK_FORMAT_A2R10G10B10_UNORM_PACK32, VK_FORMAT_A2B10G10R10_SINT_PACK32, 6, 4},
        Run{VK_FORMAT_R16_UNORM, VK_FORMAT_R16G16B16A16_SFLOAT, 7, 4},
        Run{VK_FORMAT_R32_UINT, VK_FORMAT_R64G64B64A64_SFLOAT, 3, 0}}) {
    if (format < first || format > last) continue;
    if ((format - first) % group == place) return BaseType::unsigned_integer;
    if ((format - first) % group == place + 1) return BaseType::signed_integer;
  }
  return BaseType::floating;
}

bool is_wide(VkFormat format) {
  return format >= VK_FORMAT_R64_UINT && format <= VK_FORMAT_R64G64B64A64_SFLOAT;
}

bool has_same_place(const InterfaceVariable& one, const InterfaceVariable& other) {
  return one.location == other.location && one.component == other.component;
}

bool has_same_numbers(const InterfaceVariable& one, const InterfaceVariable& other) {
  return has_same_place(one, other) && one.type.base == other.type.base && one.type.bits == other.type.bits &&
         one.type.columns == other.type.columns && one.array_lengths == other.array_lengths;
}

bool has_same_shape(const InterfaceVariable& one, const InterfaceVariable& other) {
  return has_same_numbers(one, other) && one.type.rows == other.type.rows;
}

/// The first with a location that has no like among `others`, or null.
const InterfaceVariable* first_unmatched(std::span<const InterfaceVariable> variables,
                                         std::span<const InterfaceVariable> others) {
  for (const InterfaceVariable& variable : variables) {
    if (variable.location && std::ranges::none_of(others, std::bind_front(has_same_shape, variable)))
      return &variable;
  }
  return nullptr;
}

std::string described(const InterfaceVariable& variable) {
  return fmt::format("'{} {}' at location {}", variable.type.name, variable.name, *variable.location);
}

/// Empty if it fits.
std::string attribute_misfit(const InterfaceVariable& input,
                             const VkPipelineVertexInputStateCreateInfo& state) {
  const std::span attributes(state.pVertexAttributeDescriptions, state.vertexAttributeDescriptionCount);
  const bool is_64 = input.type.bits == 64;
  std::uint64_t vectors = input.type.columns;
  for (const std::uint32_t length : input.array_lengths) vectors *= length;
  for (std::uint64_t at = 0; at < vectors; ++at) {
    const std::uint64_t location = *input.location + at * (is_64 && input.type.rows > 2 ? 2 : 1);
    const auto attribute =
        std::ranges::find(attributes, location, &VkVertexInputAttributeDescription::location);
    if (attribute == attributes.end()) return fmt::format("has no vertex attribute at location {}", location);
    if (attribute_type(attribute->format) != input.type.base || is_wide(attribute->format) != is_64)
      return "has a vertex attribute with another type of number there";
  }
  return {};
}

Result<void> check_vertex_inputs(const Reflection& edit, const Reflection& original,
                                 const VkPipelineVertexInputStateCreateInfo* state) {
  for (const InterfaceVariable& input : edit.inputs) {
    if (!input.location || std::ranges::any_of(original.inputs, std::bind_front(has_same_numbers, input)))
      continue;
    const std::string cause =
        state != nullptr ? attribute_misfit(input, *state)
                         : "sets its vertex attributes as it draws, and its own shader has no such input";
    if (!cause.empty())
      return fail(codes::pipeline_interface,
                  fmt::format("the vertex stage reads {}, but the program {}", described(input), cause));
  }
  return {};
}

Result<void> check_colours(const Reflection& edit, const Reflection& original) {
  for (const InterfaceVariable& output : edit.outputs) {
    const auto own = std::ranges::find_if(original.outputs, std::bind_front(has_same_place, output));
    if (output.location && own != original.outputs.end() && own->type.base != output.type.base)
      return fail(codes::pipeline_interface,
                  fmt::format("the fragment stage writes {}, but the program's attachment takes a {}",
                              described(output), own->type.name));
  }
  return {};
}

Result<void> check_images(const Reflection& edit, const Reflection& original) {
  const auto view = [](const ImageType& image) {
    return std::tuple(image.dimension, image.texel, image.arrayed, image.multisampled);
  };
  for (const Binding& binding : edit.bindings) {
    const auto own = std::ranges::find_if(original.bindings, [&](const Binding& other) {
      return other.set == binding.set && other.binding == binding.binding;
    });
    // A bindless array holds images of many kinds.
    if (own == original.bindings.end() || !binding.used || !own->used || own->count != 1) continue;
    if (binding.image && own->image && view(*binding.image) != view(*own->image))
      return fail(
          codes::layout_mismatch,
          fmt::format("'{}' is at set {}, binding {}, but the program has another kind of image there",
                      binding.name, binding.set, binding.binding));
  }
  return {};
}

/// The program may bind a shader object beside any other, so the ends of the chain must stay as they are.
Result<void> check_open_ends(const Reflection& edit, const Reflection& original, bool is_first,
                             bool is_last) {
  const bool is_fed = is_first && edit.stage != Stage::vertex;
  if (const InterfaceVariable* input = is_fed ? first_unmatched(edit.inputs, original.inputs) : nullptr)
    return fail(codes::pipeline_interface,
                fmt::format("the {} stage reads {}, which the program's other shader objects may not write",
                            to_string(edit.stage), described(*input)));
  const bool feeds = is_last && edit.stage != Stage::fragment;
  if (const InterfaceVariable* output = feeds ? first_unmatched(original.outputs, edit.outputs) : nullptr)
    return fail(codes::pipeline_interface,
                fmt::format("the {} stage must write {}, which the program's other shader objects may read",
                            to_string(edit.stage), described(*output)));
  return {};
}

Result<void> check_edited_stage(const ProgramPipeline& pipeline, std::size_t at, const Reflection& edit,
                                const Reflection& original) {
  if (edit.stage == Stage::vertex) {
    KILN_CHECK(check_vertex_inputs(edit, original, pipeline.recipe->vertex_input));
  }
  if (edit.stage == Stage::fragment) {
    KILN_CHECK(check_colours(edit, original));
  }
  KILN_CHECK(check_images(edit, original));
  if (!std::holds_alternative<Recipe::ShaderInfos>(pipeline.recipe->info)) return {};
  return check_open_ends(edit, original, at == 0, at + 1 == pipeline.stages.size());
}

}  // namespace

std::optional<HostLayout> layout_for_edits(const ProgramPipeline& pipeline) {
  if (!pipeline.recipe->layout) return std::nullopt;
  HostLayout layout = pipeline.recipe->layout->description;
  // A library with independent sets sees only its own.
  for (const ProgramPipeline::LinkedStage& stage : pipeline.stages) {
    const Layout* own = stage.recipe->layout.get();
    for (std::size_t set = 0; own != nullptr && set < layout.sets.size(); ++set) {
      if (set < own->sets.size() && own->sets[set]) continue;
      for (auto& binding : layout.sets[set].bindings) binding.stageFlags &= ~stage_flag(stage.stage);
    }
  }
  // The runtime takes a handle with nothing else for a layout that has not been described.
  if (layout.handle != VK_NULL_HANDLE && layout.sets.empty()) layout.sets.emplace_back();
  return layout;
}

Result<void> check_edit(const ProgramPipeline& pipeline, std::span<const ShaderSource> sources,
                        std::span<const Shader> shaders) {
  for (std::size_t at = 0; at < shaders.size(); ++at) {
    Result<void> checked =
        check_edited_stage(pipeline, at, shaders[at].reflection, sources[at].original->reflection);
    if (checked) continue;
    blame(checked.error(), to_utf8(sources[at].file));
    return checked;
  }
  return {};
}

}  // namespace kiln::layer
