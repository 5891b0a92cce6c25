#include "tools/bench/reload/shader_inputs.hpp"

#include <iomanip>
#include <sstream>

#include "shadergen/base/files.hpp"

namespace kiln::bench {
namespace {

void add_pragma_defaults(const std::filesystem::path& file, Parameters& values) {
  std::istringstream lines(read_file(file).value_or(""));
  for (std::string line; std::getline(lines, line);) {
    std::istringstream fields(line);
    std::string directive;
    std::string kind;
    std::string name;
    std::string label;
    double value = 0;
    if (fields >> directive >> kind >> name >> std::quoted(label) >> value && directive == "#pragma" &&
        kind == "parameter")
      values.set(name, {value});
  }
}

Parameters::Value plausible_value(const Member& member, double width, double height) {
  if (member.name == "iResolution") return {width, height, 1};
  if (member.name == "iTime") return {3.5};
  // The rest of Shadertoy's are zero until the user acts.
  if (member.name.size() > 1 && member.name[0] == 'i' && std::isupper(member.name[1]) != 0) return {};
  if (member.name.ends_with("Size")) return {width, height, 1 / width, 1 / height};
  if (member.type.columns == 4) return {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
  Parameters::Value value(member.type.rows, member.type.base == BaseType::floating ? 0.5 : 1);
  return value;
}

void fill_block(const Setup& setup, Parameters& defaults, std::span<const Member> members,
                std::span<std::byte> bytes) {
  Parameters plausible;
  for (const Member& member : members)
    plausible.set(member.name, plausible_value(member, setup.size.width, setup.size.height));
  std::ranges::fill(bytes, std::byte{});
  plausible.apply("", members, bytes);
  defaults.apply("", members, bytes);
}

VkDescriptorSetLayoutBinding slot_for(const Binding& binding) {
  const bool is_block = binding.type == DescriptorType::uniform_buffer;
  const bool is_texture = binding.type == DescriptorType::combined_image_sampler &&
                          binding.image == ImageType{.dimension = ImageDimension::d2};
  if (binding.set != 0 || binding.count != 1 || (!is_block && !is_texture))
    throw std::runtime_error("the benchmark has nothing to bind to '" + binding.name + "'");
  return {binding.binding,
          is_block ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER : VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1,
          VK_SHADER_STAGE_FRAGMENT_BIT};
}

}  // namespace

ShaderInputs::ShaderInputs(const Setup& setup, const std::filesystem::path& file, Reflection reflection,
                           const VkDescriptorImageInfo& texture)
    : vk_(setup.device.vk()), reflection_(std::move(reflection)) {
  Parameters defaults;
  add_pragma_defaults(file.parent_path() / "parameters.inc", defaults);
  add_pragma_defaults(file, defaults);
  if (const std::optional<PushConstants>& block = reflection_.push_constants) {
    push_constants_.resize(block->offset + block->size);
    push_ranges_.push_back({VK_SHADER_STAGE_FRAGMENT_BIT, 0, gpu::count(push_constants_)});
    fill_block(setup, defaults, block->members, push_constants_);
  }

  std::ranges::transform(reflection_.bindings, std::back_inserter(bindings_), slot_for);
  set_layout_ = must(gpu::create_set_layout(vk_, bindings_));
  layout_ = must(gpu::create_pipeline_layout(vk_, {&*set_layout_, 1}, push_ranges_));
  if (bindings_.empty()) return;
  set_ = must(gpu::allocate_set(vk_, *set_layout_, bindings_, pool_));
  for (const Binding& binding : reflection_.bindings) {
    if (binding.image) {
      gpu::write_image(vk_, set_, slot_for(binding), texture);
      continue;
    }
    const gpu::Buffer& block = blocks_.emplace_back(
        must(gpu::create_buffer(vk_, binding.size, VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT, gpu::Memory::upload)));
    fill_block(setup, defaults, binding.members, block.bytes);
    gpu::write_buffer(vk_, set_, slot_for(binding), {*block.handle, 0, VK_WHOLE_SIZE});
  }
}

void ShaderInputs::set_time(double seconds) const {
  Parameters time;
  time.set("iTime", {seconds});
  auto block = blocks_.begin();
  for (const Binding& binding : reflection_.bindings) {
    if (!binding.image) time.apply("", binding.members, block++->bytes);
  }
}

void ShaderInputs::bind(VkCommandBuffer cmd) const {
  if (set_ != VK_NULL_HANDLE)
    vk_.CmdBindDescriptorSets(cmd, VK_PIPELINE_BIND_POINT_GRAPHICS, *layout_, 0, 1, &set_, 0, nullptr);
  for (const VkPushConstantRange& range : push_ranges_)
    vk_.CmdPushConstants(cmd, *layout_, range.stageFlags, 0, range.size, push_constants_.data());
}

}  // namespace kiln::bench
