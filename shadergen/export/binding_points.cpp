#include "shadergen/export/binding_points.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include <spirv_cross.hpp>

#include "shadergen/base/error.hpp"

namespace kiln {
namespace {

/// The stages of a program are written apart, and must agree. So there each set starts at a fixed number.
constexpr std::uint32_t bindings_per_set = 8;

struct BoundVariable {
  std::uint32_t set = 0;
  std::uint32_t binding = 0;
  /// For an image that is combined with several samplers, the sampler's place among them.
  std::size_t combination = 0;
  spirv_cross::ID id;
  /// A letter for each range of numbers that it takes from, as HLSL's registers have.
  std::string_view ranges;
  /// 0 for an unsized array.
  std::uint32_t count = 1;

  [[nodiscard]] auto slot() const { return std::tuple(set, binding, combination); }
};

class BoundVariables {
 public:
  BoundVariables(const spirv_cross::Compiler& compiler, const Reflection& reflection)
      : compiler_(compiler), reflection_(reflection) {}

  /// `id` takes the place of `declared`.
  void add(spirv_cross::ID id, spirv_cross::ID declared, std::string_view ranges,
           std::size_t combination = 0) {
    if (!compiler_.has_decoration(declared, spv::DecorationBinding)) return;
    BoundVariable variable{compiler_.get_decoration(declared, spv::DecorationDescriptorSet),
                           compiler_.get_decoration(declared, spv::DecorationBinding), combination, id,
                           ranges};
    const auto reflected = std::ranges::find_if(reflection_.bindings, [&](const Binding& binding) {
      return binding.set == variable.set && binding.binding == variable.binding;
    });
    if (reflected != reflection_.bindings.end()) variable.count = reflected->count;
    variables_.push_back(variable);
  }

  void add(const spirv_cross::SmallVector<spirv_cross::Resource>& resources, std::string_view ranges) {
    for (const spirv_cross::Resource& resource : resources) add(resource.id, resource.id, ranges);
  }

  [[nodiscard]] std::vector<BoundVariable> in_order() && {
    std::ranges::stable_sort(variables_, {}, &BoundVariable::slot);
    return std::move(variables_);
  }

 private:
  const spirv_cross::Compiler& compiler_;
  const Reflection& reflection_;
  std::vector<BoundVariable> variables_;
};

}  // namespace

void assign_opengl_bindings(spirv_cross::Compiler& compiler, const Reflection& reflection) {
  const spirv_cross::ShaderResources resources = compiler.get_shader_resources();
  BoundVariables variables(compiler, reflection);
  variables.add(resources.uniform_buffers, "b");
  variables.add(resources.storage_buffers, "u");
  variables.add(resources.storage_images, "i");
  variables.add(resources.sampled_images, "t");
  variables.add(resources.subpass_inputs, "t");
  for (const spirv_cross::Resource& image : resources.separate_images) {
    if (compiler.get_type(image.base_type_id).image.dim == spv::DimBuffer)
      variables.add(image.id, image.id, "t");
  }
  std::size_t combination = 0;
  for (const spirv_cross::CombinedImageSampler& pair : compiler.get_combined_image_samplers())
    variables.add(pair.combined_id, pair.image_id, "t", ++combination);

  // Devices have few bindings for storage, and a compute shader has no other stage to agree with.
  const std::uint32_t set_stride = reflection.stage == Stage::compute ? 0 : bindings_per_set;
  struct Range {
    const BoundVariable* latest = nullptr;
    std::uint32_t first = 0;
    std::uint32_t end = 0;
  };
  std::map<std::string_view, Range> ranges;
  const std::vector<BoundVariable> ordered = std::move(variables).in_order();
  for (const BoundVariable& variable : ordered) {
    Range& range = ranges[variable.ranges];
    // Variables that share a binding see one resource, and go on doing so.
    if (range.latest == nullptr || range.latest->slot() != variable.slot()) {
      range.first = std::max(variable.set * set_stride + variable.binding, range.end);
      range.end = range.first + std::max(variable.count, 1U);
    }
    range.latest = &variable;
    compiler.set_decoration(variable.id, spv::DecorationBinding, range.first);
  }
}

Result<void> assign_hlsl_registers(spirv_cross::Compiler& compiler, const Reflection& reflection) {
  const spirv_cross::ShaderResources resources = compiler.get_shader_resources();
  BoundVariables variables(compiler, reflection);
  variables.add(resources.uniform_buffers, "b");
  variables.add(resources.storage_images, "u");
  variables.add(resources.sampled_images, "ts");
  variables.add(resources.separate_samplers, "s");
  for (const auto* textures :
       {&resources.separate_images, &resources.subpass_inputs, &resources.acceleration_structures})
    variables.add(*textures, "t");
  for (const spirv_cross::Resource& buffer : resources.storage_buffers) {
    const bool is_read_only = compiler.get_buffer_block_flags(buffer.id).get(spv::DecorationNonWritable);
    variables.add(buffer.id, buffer.id, is_read_only ? "t" : "u");
  }

  // By space and letter.
  std::map<std::pair<std::uint32_t, char>, std::uint32_t> next_free;
  for (const BoundVariable& variable : std::move(variables).in_order()) {
    std::uint32_t first = variable.binding;
    for (const char range : variable.ranges) first = std::max(first, next_free[{variable.set, range}]);
    if (first == UINT32_MAX) {
      return fail(codes::cross_compile,
                  "an unsized array takes the registers of '" + compiler.get_name(variable.id) +
                      "' too; give the array a set of its own, or its set's last binding");
    }
    for (const char range : variable.ranges)
      next_free[{variable.set, range}] = variable.count == 0 ? UINT32_MAX : first + variable.count;
    compiler.set_decoration(variable.id, spv::DecorationBinding, first);
  }
  return {};
}

}  // namespace kiln
