#include "engine/scene/plan.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "engine/scene/aliases.hpp"
#include "engine/scene/assets.hpp"
#include "engine/scene/interface.hpp"
#include "engine/scene/shader_traits.hpp"
#include "shadergen/base/spelling.hpp"
#include "shadergen/passes/reflect/slots.hpp"

namespace kiln::scene {
namespace {

VkPipelineStageFlags2 pipeline_stage(Stage stage) {
  if (stage == Stage::vertex) return VK_PIPELINE_STAGE_2_VERTEX_SHADER_BIT;
  return stage == Stage::compute ? VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT
                                 : VK_PIPELINE_STAGE_2_FRAGMENT_SHADER_BIT;
}

VkImageViewType view_type(const ImageType& image) {
  if (image.dimension == ImageDimension::d3) return VK_IMAGE_VIEW_TYPE_3D;
  if (image.dimension == ImageDimension::d1)
    return image.arrayed ? VK_IMAGE_VIEW_TYPE_1D_ARRAY : VK_IMAGE_VIEW_TYPE_1D;
  if (image.dimension == ImageDimension::d2)
    return image.arrayed ? VK_IMAGE_VIEW_TYPE_2D_ARRAY : VK_IMAGE_VIEW_TYPE_2D;
  return image.arrayed ? VK_IMAGE_VIEW_TYPE_CUBE_ARRAY : VK_IMAGE_VIEW_TYPE_CUBE;
}

std::string stand_in_format(const Binding& binding) {
  const ImageType& image = *binding.image;
  if (!image.format.empty()) return image.format;
  if (image.depth) return "depth";
  if (image.texel == BaseType::floating) return "rgba8";
  const std::string bits = binding.type == DescriptorType::storage_image ? "rgba32" : "rgba8";
  return bits + (image.texel == BaseType::signed_integer ? "i" : "ui");
}

ImageSize size_to_stand_in(const Binding& binding) {
  const ImageDimension dimension = binding.image->dimension;
  if (dimension == ImageDimension::d1) return {{256, 1, 1}};
  if (dimension == ImageDimension::d3) return {stand_in_size(ImageKind::volume)};
  if (dimension == ImageDimension::cube) return {stand_in_size(ImageKind::cube)};
  return binding.type == DescriptorType::storage_image ? ImageSize{}
                                                       : ImageSize{stand_in_size(ImageKind::flat)};
}

/// Why no scene can serve the binding. Empty if one can.
std::string why_unsupported(const Binding& binding, const VkPhysicalDeviceLimits& limits) {
  if (binding.count == 0) return "an array of descriptors needs a length";
  if (binding.type == DescriptorType::acceleration_structure) return "scenes have no acceleration structures";
  // Blocks are bound in whole vec4s.
  const std::uint32_t most_bytes = std::min(max_block_bytes, limits.maxUniformBufferRange / 16 * 16);
  if (binding.type == DescriptorType::uniform_buffer && binding.size > most_bytes)
    return fmt::format("it has {} bytes, and a uniform block may have {}", binding.size, most_bytes);
  if (!binding.image) return {};
  if (binding.image->dimension == ImageDimension::buffer)
    return "scenes have no texel buffers; use a storage buffer";
  if (binding.image->dimension == ImageDimension::subpass) return "scenes have no subpasses; use a sampler2D";
  return binding.image->multisampled ? "scenes have no multisampled images" : "";
}

/// Why the image does not suit the binding. Empty if it does.
std::string why_unsuited(const Binding& binding, const ImageSpec& image) {
  constexpr std::array views{VK_IMAGE_VIEW_TYPE_2D, VK_IMAGE_VIEW_TYPE_CUBE, VK_IMAGE_VIEW_TYPE_3D};
  constexpr std::array view_names{"2D", "a cube", "3D"};
  const ImageType& type = *binding.image;
  const Format& format = format_named(image.format);
  if (const auto kind = static_cast<std::size_t>(image.kind); view_type(type) != views[kind])
    return fmt::format("the image '{}' is {}", image.name, view_names[kind]);
  if ((!type.format.empty() && type.format != format.name) || type.texel != format.texel() ||
      (type.depth && !format.is_depth())) {
    return fmt::format("it is declared for {} texels, and the image '{}' has the format {}",
                       type.format.empty() ? "other" : type.format, image.name, format.name);
  }
  return {};
}

class Planner {
 public:
  Planner(const gpu::Vulkan& vk, const Description& scene, const PassSpec& pass,
          std::span<const Shader> shaders)
      : vk_(vk), scene_(scene), pass_(pass), shaders_(shaders) {}

  Result<Plan> run() {
    check_stages();
    if (has_errors(faults_.found)) return tl::unexpected(std::move(faults_.found));
    for (const Shader& shader : shaders_) add_stage(shader);
    std::ranges::sort(plan_.slots, {},
                      [](const Slot& slot) { return std::pair(slot.binding.set, slot.binding.binding); });
    check_interface(scene_, pass_, shaders_, faults_);
    add_attachments();
    if (scene_.lone && pass_.kind == PassKind::compute) choose_picture();
    for (Slot& slot : plan_.slots) check_aliases(slot);
    for (Slot& slot : plan_.slots) serve(slot);
    find_feedback();
    return faults_.unless_any(std::move(plan_));
  }

 private:
  void refuse(std::string code, std::string message) {
    faults_.add(std::move(code), pass_.line, std::move(message));
  }

  void note_mistake(std::string code, std::uint32_t line, std::string message) {
    plan_.mistakes.push_back(
        {Severity::error, std::move(code), std::move(message), scene_.file.string(), line});
  }

  void refuse_binding(const Binding& binding, std::string code, std::string_view cause) {
    if (!binding.used) return;
    refuse(std::move(code), fmt::format("cannot bind the {} at set {}, binding {}: {}",
                                        reflection::describe(binding), binding.set, binding.binding, cause));
  }

  /// The runtime has checked that the stages make a pipeline, and given a lone fragment shader its vertices.
  void check_stages() {
    if (pass_.kind == PassKind::compute) return;
    const bool wants_fragment = pass_.kind == PassKind::full_screen || shaders_.size() == 2;
    const Stage wanted = wants_fragment ? Stage::fragment : Stage::vertex;
    const Stage found = shaders_.back().reflection.stage;
    if (found == wanted) return;
    refuse("scene-stage", fmt::format("the pass needs a {} shader, and was given a {} shader",
                                      to_string(wanted), to_string(found)));
  }

  std::vector<Slot>::iterator slot_of(const Binding& binding) {
    return std::ranges::find_if(plan_.slots, [&](const Slot& slot) {
      return slot.binding.set == binding.set && slot.binding.binding == binding.binding;
    });
  }

  void add_stage(const Shader& shader) {
    const Reflection& reflection = shader.reflection;
    for (const Binding& binding : reflection.bindings) {
      auto slot = slot_of(binding);
      if (slot == plan_.slots.end()) {
        slot = plan_.slots.insert(slot, Slot{binding});
      } else if (!reflection::share_slot(slot->binding, binding)) {
        refuse_binding(binding, "layout-clash",
                       "another stage has a " + reflection::describe(slot->binding) + " there");
      }
      if (binding.used) slot->stages |= pipeline_stage(reflection.stage);
    }
    for (const Binding& declared : declared_bindings(shader))
      slot_of(declared)->declarations.push_back(declared);
    if (reflection.push_constants) plan_.push_constants.push_back(*reflection.push_constants);
    plan_.workgroup_size = reflection.workgroup_size;
    plan_.upside_down = shader.upside_down;

    const ShaderTraits traits = traits_of_code(shader);
    const bool masks =
        std::ranges::count(reflection.outputs, "SampleMask", &InterfaceVariable::built_in) != 0;
    plan_.covers = pass_.kind == PassKind::full_screen && !traits.discards && !masks &&
                   pass_.state.blend == Blend::none && pass_.depth.name.empty();
    samples_ |= traits.samples;
    check_code(reflection, traits);
  }

  void check_code(const Reflection& reflection, const ShaderTraits& traits) {
    if (std::ranges::count(reflection.required_features, "bufferDeviceAddress") != 0)
      refuse("scene-unsupported",
             "scenes have no addresses to give to a buffer_reference; use a storage buffer");
    if (reflection.stage == Stage::vertex && pass_.state.topology == Topology::points &&
        !traits.refers_to_point_size)
      refuse("scene-interface", "a vertex shader that draws points must write gl_PointSize");
    for (const Binding& binding : reflection.bindings) {
      // Reflection cannot say which bare samplers compare.
      if (traits.compares_with_bare_sampler && binding.type == DescriptorType::sampler)
        refuse_binding(binding, "scene-unsupported", "a shader that compares depth must use sampler2DShadow");
    }
  }

  void add_attachments() {
    for (std::uint32_t at = 0; at < pass_.targets.size(); ++at) {
      const Mention& target = pass_.targets[at];
      const Format& format = format_named(find_named(scene_.images, target.name)->format);
      const bool blends = pass_.state.blend != Blend::none;
      if (!supports(vk_, format,
                    blends ? VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BLEND_BIT
                           : VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT)) {
        faults_.add("scene-unsupported", target.line,
                    fmt::format("the device cannot {} '{}', whose format is {}",
                                blends ? "blend into" : "draw to", target.name, format.name));
      }
      plan_.covers &= written_channels(shaders_.back().reflection, at) == 0xF;
      plan_.written_images.push_back(target.name);
    }
    if (pass_.depth.name.empty()) return;
    plan_.written_images.push_back(pass_.depth.name);
    if (!supports(vk_, format_named("depth"), VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT))
      faults_.add("scene-unsupported", pass_.depth.line, "the device cannot draw to a 32-bit depth image");
  }

  void choose_picture() {
    int best = -1;
    for (const Slot& slot : plan_.slots) {
      const Binding& binding = slot.binding;
      if (binding.type != DescriptorType::storage_image || !binding.writable || link_for(slot, 0) ||
          !why_unsupported(binding, vk_.properties.limits).empty() ||
          view_type(*binding.image) != VK_IMAGE_VIEW_TYPE_2D || binding.image->texel != BaseType::floating) {
        continue;
      }
      const int merit =
          (binding.name == picture_name ? 4 : 0) + (binding.used ? 2 : 0) + (binding.readable ? 0 : 1);
      if (merit > best) picture_ = &slot;
      best = std::max(best, merit);
    }
    if (picture_ != nullptr) {
      plan_.written_images.emplace_back(picture_name);
    } else if (find_named(scene_.images, picture_name) == nullptr) {
      refuse("scene-no-picture",
             "a compute shader needs an image2D that it can write, which is shown as the picture");
    }
  }

  /// One descriptor serves all of a slot's declarations, so they must mean one resource.
  void check_aliases(Slot& slot) {
    if (slot.binding.type == DescriptorType::uniform_buffer) {
      if (const Binding* rival = gather_members(slot.binding, slot.declarations))
        refuse_alias(slot.binding, *rival);
      return;
    }
    // An image and a bare sampler may be the halves of one descriptor.
    std::array<const Binding*, 2> firsts{};
    for (const Binding& declared : slot.declarations) {
      if (!declared.used) continue;
      const Binding*& first = firsts[declared.type == DescriptorType::sampler ? 1 : 0];
      if (first == nullptr) {
        first = &declared;
      } else if (!mean_the_same(*first, declared)) {
        return refuse_alias(*first, declared);
      }
    }
  }

  [[nodiscard]] bool mean_the_same(const Binding& one, const Binding& other) const {
    if (one.type != other.type && !(one.image && other.image)) return false;
    // With their names stripped, two images of one type can only have been meant as two.
    if (one.name.empty() && other.name.empty()) return !one.image || one.image != other.image || scene_.lone;
    for (std::uint32_t element = 0; element < std::min({one.count, other.count, max_pass_descriptors});
         ++element) {
      const std::optional<Link> first = link_for(one, element);
      const std::optional<Link> second = link_for(other, element);
      if (first && second &&
          (first->resource.name != second->resource.name || first->sampling != second->sampling))
        return false;
      // A buffer is often seen through a second block, which the scene need not name.
      if (one.image && !one.name.empty() && !other.name.empty() && first.has_value() != second.has_value())
        return false;
    }
    return true;
  }

  void refuse_alias(const Binding& one, const Binding& other) {
    refuse("scene-binding",
           fmt::format("the {} and the {} are both at set {}, binding {}: give each a binding of its own{}",
                       reflection::describe(one), reflection::describe(other), one.set, one.binding,
                       one.type == DescriptorType::uniform_buffer ? "" : ", or 'bind' both to one resource"));
  }

  void serve(Slot& slot) {
    const Binding& binding = slot.binding;
    if (binding.count > max_pass_descriptors - plan_.descriptor_count) {
      return refuse("scene-limit", fmt::format("with the {}, the pass has more than {} descriptors",
                                               reflection::describe(binding), max_pass_descriptors));
    }
    plan_.descriptor_count += binding.count;
    // A stand-in keeps its contents while the code that uses it is commented out.
    const bool keeps_state =
        scene_.lone && (slot.is_buffer() || binding.type == DescriptorType::storage_image);
    if (slot.stages == 0) slot.stages = pipeline_stage(shaders_.back().reflection.stage);
    // iChannelResolution tells of a channel that is never sampled too.
    const bool is_measured = std::ranges::count(toy_channels, binding.name) != 0 && suits_its_link(binding);
    if (!binding.used && !keeps_state && !is_measured) return serve_unused(slot);
    if (const std::string cause = why_unsupported(binding, vk_.properties.limits); !cause.empty())
      return refuse_binding(binding, "scene-unsupported", cause);

    for (std::uint32_t element = 0; element < binding.count; ++element) {
      const std::optional<Descriptor> descriptor = descriptor_for(slot, element);
      if (!descriptor) return slot.descriptors.clear();
      slot.descriptors.push_back(*descriptor);
    }
    for (const Descriptor& descriptor : slot.descriptors) note_write(slot, descriptor.resource);
  }

  [[nodiscard]] bool suits_its_link(const Binding& binding) const {
    const Link* link = find_named(pass_.links, binding.name);
    const ImageSpec* image = link != nullptr ? find_named(scene_.images, link->resource.name) : nullptr;
    return image != nullptr && binding.image && why_unsuited(binding, *image).empty();
  }

  /// Vulkan lets unused descriptors stay unwritten, but Mesa 22's lavapipe crashes on such a sampler.
  void serve_unused(Slot& slot) {
    if (slot.binding.type == DescriptorType::sampler) slot.descriptors.resize(slot.binding.count);
    if (slot.binding.type != DescriptorType::combined_image_sampler) return;
    const StandInImage blank{"/unused", &format_named("rgba8"), VK_IMAGE_VIEW_TYPE_2D, {{1, 1, 1}}};
    plan_.stand_ins.push_back(blank);
    slot.descriptors.assign(slot.binding.count, {blank.name});
  }

  void note_write(const Slot& slot, const std::string& resource) {
    if (!slot.binding.writable) return;
    if (find_named(pass_.targets, resource) != nullptr)
      return refuse_binding(slot.binding, "scene-binding", fmt::format("'{}' is a target too", resource));
    std::vector<std::string>& written = slot.is_buffer() ? plan_.written_buffers : plan_.written_images;
    if (std::ranges::count(written, resource) == 0) written.push_back(resource);
  }

  [[nodiscard]] std::optional<Link> link_for(const Binding& binding, std::uint32_t element) const {
    const std::vector<std::string> names = names_for(binding, element);
    for (const std::string& name : names) {
      if (const Link* link = find_named(pass_.links, name)) return *link;
    }
    if (scene_.lone) return std::nullopt;
    for (const std::string& name : names) {
      if (binding.type == DescriptorType::storage_buffer ? find_named(scene_.buffers, name) != nullptr
                                                         : find_named(scene_.images, name) != nullptr)
        return Link{name, {name, pass_.line}};
    }
    return std::nullopt;
  }

  /// By any of the slot's names, those in use first.
  [[nodiscard]] std::optional<Link> link_for(const Slot& slot, std::uint32_t element) const {
    for (const Binding& declared : slot.declarations) {
      if (!declared.used || declared.image.has_value() != slot.is_image()) continue;
      if (std::optional<Link> link = link_for(declared, element)) return link;
    }
    return link_for(slot.binding, element);
  }

  std::optional<Descriptor> descriptor_for(const Slot& slot, std::uint32_t element) {
    const Binding& binding = slot.binding;
    if (binding.type == DescriptorType::uniform_buffer) return Descriptor{};
    if (const std::optional<Link> link = link_for(slot, element)) return follow(slot, *link);
    if (binding.type == DescriptorType::sampler)
      return Descriptor{.sampling = {Filter::mipmap, Wrap::repeat}};
    if (scene_.lone || pass_.takes_stand_ins) return stand_in(slot, element);

    const std::string cause = fmt::format(
        "the scene has no {} of that name, and the pass has no 'bind' for it{}",
        slot.is_buffer() ? "buffer" : "image",
        suggest(binding.name, slot.is_buffer() ? names_of(scene_.buffers) : names_of(scene_.images)));
    if (std::ranges::count(toy_channels, binding.name) == 0) {
      refuse_binding(binding, "scene-unknown-name", cause);
      return std::nullopt;
    }
    if (!scene_.expects_stand_ins)
      note_mistake("scene-unknown-name", pass_.line,
                   fmt::format("'{}' has no texture: {}", binding.name, cause));
    return stand_in(slot, element);
  }

  std::optional<Descriptor> follow(const Slot& slot, const Link& link) {
    const std::string& name = link.resource.name;
    const ImageSpec* image = find_named(scene_.images, name);
    std::string cause;
    if (slot.is_buffer() == (image != nullptr)) {
      cause = fmt::format("'{}' is {}", name, image != nullptr ? "an image" : "a buffer");
    } else if (slot.is_buffer()) {
      const std::vector<Member>& members = slot.binding.members;
      if (!members.empty() && members.back().size == 0 && !find_named(scene_.buffers, name)->count)
        cause = fmt::format("its array '{}' has no length, so [buffers.{}] needs a 'count'",
                            members.back().name, name);
    } else if (slot.is_image()) {
      cause = why_unsuited(slot.binding, *image);
      if (cause.empty()) cause = why_device_cannot(slot.binding, image->format);
    }
    if (!cause.empty()) {
      refuse_binding(slot.binding, "scene-binding", cause);
      return std::nullopt;
    }
    if (slot.is_buffer()) return Descriptor{name};
    const Sampling sampling = link.sampling.value_or(image->sampling);
    if (slot.is_image() && sampling.filter != Filter::nearest)
      check_filtered(slot.binding, *image, sampling.filter);
    return Descriptor{slot.is_image() ? name : "", sampling};
  }

  /// No device filters integers, so only floats can look different from one device to the next.
  void check_filtered(const Binding& binding, const ImageSpec& image, Filter filter) {
    const Format& format = format_named(image.format);
    if (!samples_ || !binding.used || binding.type == DescriptorType::storage_image ||
        format.texel() != BaseType::floating)
      return;
    const bool filters = supports(vk_, format, VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT);
    const bool blits = supports(vk_, format, VK_FORMAT_FEATURE_BLIT_SRC_BIT | VK_FORMAT_FEATURE_BLIT_DST_BIT);
    if (filters && (blits || filter != Filter::mipmap)) return;
    note_mistake("scene-unsupported", image.line,
                 fmt::format("this device cannot {} {}: give '{}' another format, or filter = \"{}\"",
                             filters ? "make mipmaps of" : "filter", format.name, image.name,
                             filters ? "linear" : "nearest"));
  }

  std::string why_device_cannot(const Binding& binding, std::string_view format_name) {
    const bool stores = binding.type == DescriptorType::storage_image;
    const Format* format = find_named(formats, format_name);
    if (format == nullptr ||
        !supports(vk_, *format,
                  stores ? VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT : VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT)) {
      return fmt::format("the format {} cannot be {} on this device", format_name,
                         stores ? "a storage image's" : "sampled");
    }
    if (!stores || !binding.used || !binding.image->format.empty()) return {};
    const VkFormatFeatureFlags2 formatless =
        (binding.readable ? VK_FORMAT_FEATURE_2_STORAGE_READ_WITHOUT_FORMAT_BIT : 0) |
        (binding.writable ? VK_FORMAT_FEATURE_2_STORAGE_WRITE_WITHOUT_FORMAT_BIT : 0);
    if (supports(vk_, *format, formatless)) return {};
    return fmt::format("this device needs the shader to declare its format, as layout({})", format_name);
  }

  std::optional<Descriptor> stand_in(const Slot& slot, std::uint32_t element) {
    const Binding& binding = slot.binding;
    const std::string label =
        binding.name.empty() ? fmt::format("{}.{}", binding.set, binding.binding) : binding.name;
    std::string name = fmt::format("{}/{}", label, element);
    if (slot.is_buffer()) return Descriptor{name};

    const bool is_precise = &slot == picture_ && scene_.precise && binding.image->format.empty();
    const std::string format = is_precise ? "rgba32f" : stand_in_format(binding);
    if (const std::string cause = why_device_cannot(binding, format); !cause.empty()) {
      refuse_binding(binding, "scene-unsupported", cause);
      return std::nullopt;
    }
    const bool sampled = binding.type != DescriptorType::storage_image;
    const VkImageViewType view = view_type(*binding.image);
    if (sampled) name = fmt::format("/{}/{}", format, static_cast<int>(view));
    if (&slot == picture_ && element == 0) name = picture_name;
    plan_.stand_ins.push_back({name, &format_named(format), view, size_to_stand_in(binding), sampled});
    return Descriptor{name, {Filter::mipmap, Wrap::repeat}};
  }

  void find_feedback() {
    for (Slot& slot : plan_.slots) {
      if (!slot.is_image() || slot.binding.writable) continue;
      for (Descriptor& descriptor : slot.descriptors)
        descriptor.sees_old = std::ranges::count(plan_.written_images, descriptor.resource) != 0;
    }
  }

  const gpu::Vulkan& vk_;
  const Description& scene_;
  const PassSpec& pass_;
  std::span<const Shader> shaders_;
  Faults faults_{scene_.file.string()};
  Plan plan_;
  const Slot* picture_ = nullptr;
  bool samples_ = false;
};

}  // namespace

Result<Plan> plan_pass(const gpu::Vulkan& vk, const Description& scene, const PassSpec& pass,
                       std::span<const Shader> shaders) {
  return Planner(vk, scene, pass, shaders).run();
}

std::vector<std::string> names_for(const Binding& binding, std::uint32_t element) {
  std::vector<std::string> names{fmt::format("{}[{}]", binding.name, element), binding.name};
  if (!binding.members.empty()) names.push_back(binding.members.back().name);
  return names;
}

}  // namespace kiln::scene
