// Decides which image or buffer goes in each descriptor of a pass.
#include <algorithm>

#include <fmt/core.h>

#include <kiln/utf8_path.hpp>

#include "engine/scene/assets.hpp"
#include "engine/scene/chosen_textures.hpp"
#include "engine/scene/planning.hpp"
#include "engine/scene/supplied_images.hpp"
#include "shadergen/base/spelling.hpp"
#include "shadergen/passes/reflect/slots.hpp"

namespace kiln::scene {
namespace {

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

class ResourceAssigner {
 public:
  explicit ResourceAssigner(Planning& planning) : planning_(planning) {}

  void run() {
    if (scene_.lone && pass_.kind == PassKind::compute) choose_picture();
    for (PassSlot& slot : plan_.slots) serve(slot);
    find_feedback();
  }

 private:
  void note_mistake(std::string code, std::uint32_t line, std::string message) {
    plan_.mistakes.push_back(
        {Severity::error, std::move(code), std::move(message), to_utf8(scene_.file), line});
  }

  /// A lone compute shader shows the storage image that looks most like its output.
  void choose_picture() {
    int best = -1;
    for (const PassSlot& slot : plan_.slots) {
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
    } else if (!has_named(scene_.images, picture_name)) {
      planning_.refuse(codes::scene_no_picture,
                       "a compute shader needs an image2D that it can write, which is shown as the picture");
    }
  }

  void serve(PassSlot& slot) {
    const Binding& binding = slot.binding;
    if (binding.count > max_pass_descriptors - plan_.descriptor_count) {
      return planning_.refuse(codes::scene_limit,
                              fmt::format("with the {}, the pass has more than {} descriptors",
                                          reflection::describe(binding), max_pass_descriptors));
    }
    plan_.descriptor_count += binding.count;
    // A stand-in keeps its contents while the code that uses it is commented out.
    const bool keeps_state =
        scene_.lone && (slot.is_buffer() || binding.type == DescriptorType::storage_image);
    // iChannelResolution gives the size of a channel even if the shader never samples it.
    // So does u_tex0Resolution.
    const bool is_measured =
        (std::ranges::count(toy_channels, binding.name) != 0 || is_opengl(plan_.dialect)) &&
        (suits_its_link(binding) || suits_its_choice(binding));
    if (!binding.used && !keeps_state && !is_measured) return serve_unused(slot);
    if (const std::string cause = why_unsupported(binding, vk_.properties.limits); !cause.empty())
      return planning_.refuse(binding, codes::scene_unsupported, cause);

    std::optional<Descriptor> usual;
    for (std::uint32_t element = 0; element < binding.count; ++element) {
      const ImageSpec* chosen = chosen_image(binding, element);
      const std::optional<Link> link = link_for(slot, element);
      // The layout may have more elements than the pass binds, and each must be valid.
      const bool repeats = slot.is_unsized && usual;
      if (link || (!repeats && chosen == nullptr)) {
        usual = descriptor_for(slot, element);
        if (!usual) return slot.descriptors.clear();
      }
      const std::optional<Descriptor> descriptor =
          chosen != nullptr ? follow_choice(slot, element, *chosen, link ? usual : std::nullopt) : usual;
      if (!descriptor) return slot.descriptors.clear();
      slot.descriptors.push_back(*descriptor);
    }
    for (const Descriptor& descriptor : slot.descriptors) note_write(slot, descriptor.resource);
  }

  [[nodiscard]] const ImageSpec* chosen_image(const Binding& binding, std::uint32_t element) const {
    if (!takes_texture(binding)) return nullptr;
    return find_named(scene_.images, chosen_image_name({pass_.name, sampler_name(binding, element)}));
  }

  [[nodiscard]] bool suits_its_choice(const Binding& binding) const {
    const ImageSpec* image = chosen_image(binding, 0);
    return image != nullptr && why_unsuited(binding, *image).empty();
  }

  /// `linked` is what the scene binds there, if anything. It stays if the picture does not suit.
  std::optional<Descriptor> follow_choice(const PassSlot& slot, std::uint32_t element, ImageSpec chosen,
                                          const std::optional<Descriptor>& linked) {
    const std::string name = std::exchange(chosen.name, to_utf8(chosen.files[0].filename()));
    std::string cause = why_unsuited(slot.binding, chosen);
    if (cause.empty()) cause = why_device_cannot(vk_, slot.binding, chosen.format);
    if (!cause.empty()) {
      plan_.mistakes.push_back({Severity::error, codes::scene_binding,
                                fmt::format("the texture chosen for '{}' does not suit its type: {}",
                                            sampler_name(slot.binding, element), cause),
                                to_utf8(scene_.saved_values), chosen.line});
      return linked ? linked : stand_in(slot, element);
    }
    if (!linked) {
      const std::optional<Descriptor> supplied = supplied_descriptor(planning_, slot.binding);
      planning_.replaces_material_texture |= supplied && supplied->role;
      return Descriptor{name, chosen.sampling};
    }
    // It is sampled as the picture that it replaces was, or as the binding asks.
    const bool keeps_sampling =
        link_for(slot, element)->sampling || !find_named(scene_.images, linked->resource)->files.empty();
    return Descriptor{name, keeps_sampling ? linked->sampling : chosen.sampling};
  }

  [[nodiscard]] bool suits_its_link(const Binding& binding) const {
    const Link* link = find_named(pass_.links, binding.name);
    const ImageSpec* image = link != nullptr ? find_named(scene_.images, link->resource.name) : nullptr;
    return image != nullptr && binding.image && why_unsuited(binding, *image).empty();
  }

  /// Vulkan lets unused descriptors stay unwritten, but Mesa 22's lavapipe crashes on such a sampler.
  void serve_unused(PassSlot& slot) {
    if (slot.binding.type == DescriptorType::sampler) slot.descriptors.resize(slot.binding.count);
    if (slot.binding.type != DescriptorType::combined_image_sampler) return;
    const StandInImage blank{"/unused", &format_named("rgba8"), VK_IMAGE_VIEW_TYPE_2D, {{1, 1, 1}}};
    plan_.stand_ins.push_back(blank);
    slot.descriptors.assign(slot.binding.count, {blank.name});
  }

  void note_write(const PassSlot& slot, const std::string& resource) {
    if (!slot.binding.writable) return;
    if (has_named(pass_.targets, resource))
      return planning_.refuse(slot.binding, codes::scene_binding,
                              fmt::format("'{}' is a target too", resource));
    std::vector<std::string>& written = slot.is_buffer() ? plan_.written_buffers : plan_.written_images;
    if (std::ranges::count(written, resource) == 0) written.push_back(resource);
  }

  /// Tries each of the slot's declarations that is used, and then the slot's own name.
  [[nodiscard]] std::optional<Link> link_for(const PassSlot& slot, std::uint32_t element) const {
    for (const Binding& declared : slot.declarations) {
      if (!declared.used || declared.image.has_value() != slot.is_image()) continue;
      if (std::optional<Link> link = find_link(planning_, declared, element)) return link;
    }
    return find_link(planning_, slot.binding, element);
  }

  std::optional<Descriptor> descriptor_for(const PassSlot& slot, std::uint32_t element) {
    const Binding& binding = slot.binding;
    if (binding.type == DescriptorType::uniform_buffer) return Descriptor{};
    if (slot.is_structure()) return structure_for(slot, element);
    if (const std::optional<Link> link = link_for(slot, element)) return follow(slot, *link);
    if (binding.type == DescriptorType::sampler)
      return Descriptor{.sampling = {Filter::mipmap, Wrap::repeat}};
    if (std::optional<Descriptor> supplied = supplied_descriptor(planning_, binding)) {
      plan_.supplied_images.push_back(supplied->resource);
      return supplied;
    }
    if (const std::string cause = why_not_supplied(planning_, binding); !cause.empty()) {
      planning_.refuse(binding, codes::scene_binding, cause);
      return std::nullopt;
    }
    // OpenGL draws with a sampler that has no texture, too. `find_unfed_names` lists those.
    const bool is_opengl_sampler =
        is_opengl(plan_.dialect) && binding.type == DescriptorType::combined_image_sampler;
    if (scene_.lone || pass_.takes_stand_ins || is_opengl_sampler) return stand_in(slot, element);

    const std::string cause = fmt::format(
        "the scene has no {} of that name, and the pass has no 'bind' for it{}",
        slot.is_buffer() ? "buffer" : "image",
        suggest(binding.name, slot.is_buffer() ? names_of(scene_.buffers) : names_of(scene_.images)));
    if (std::ranges::count(toy_channels, binding.name) == 0) {
      planning_.refuse(binding, codes::scene_unknown_name, cause);
      return std::nullopt;
    }
    if (!scene_.expects_stand_ins)
      note_mistake(codes::scene_unknown_name, pass_.line,
                   fmt::format("'{}' has no texture: {}", binding.name, cause));
    return stand_in(slot, element);
  }

  /// Of the mesh of its name, else of the one that the pass draws.
  std::optional<Descriptor> structure_for(const PassSlot& slot, std::uint32_t element) {
    const std::optional<Link> link = link_for(slot, element);
    const std::string& name = link ? link->resource.name : slot.binding.name;
    if (const MeshSpec* mesh = find_named(scene_.meshes, name)) return Descriptor{mesh->source.name};
    if (!link && !pass_.mesh.name.empty()) return Descriptor{pass_.mesh.name};
    if (!link && (scene_.lone || pass_.takes_stand_ins)) return Descriptor{"sphere"};
    planning_.refuse(slot.binding, codes::scene_unknown_name,
                     fmt::format("the scene has no [meshes.{}] to build it from{}", name,
                                 suggest(name, names_of(scene_.meshes))));
    return std::nullopt;
  }

  std::optional<Descriptor> follow(const PassSlot& slot, const Link& link) {
    const std::string& name = link.resource.name;
    const ImageSpec* image = find_named(scene_.images, name);
    std::string cause;
    if (slot.is_buffer()) {
      cause = why_unsuited(slot.binding, scene_, name);
    } else if (image == nullptr) {
      cause = fmt::format("'{}' is a {}", name, has_named(scene_.meshes, name) ? "mesh" : "buffer");
    } else if (slot.is_image()) {
      cause = why_unsuited(slot.binding, *image);
      if (cause.empty()) cause = why_device_cannot(vk_, slot.binding, image->format);
    }
    if (!cause.empty()) {
      planning_.refuse(slot.binding, codes::scene_binding, cause);
      return std::nullopt;
    }
    if (slot.is_buffer()) return Descriptor{name};
    const SamplerSpec sampling = link.sampling.value_or(image->sampling);
    if (slot.is_image() && sampling.filter != Filter::nearest)
      check_filtered(slot.binding, *image, sampling.filter);
    return Descriptor{slot.is_image() ? name : "", sampling};
  }

  /// No device filters integers, so only floats can look different from one device to the next.
  void check_filtered(const Binding& binding, const ImageSpec& image, Filter filter) {
    const Format& format = format_named(image.format);
    if (!planning_.filters_images || !binding.used || binding.type == DescriptorType::storage_image ||
        format.texel() != BaseType::floating)
      return;
    const bool filters = supports(vk_, format, VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT);
    const bool blits = supports(vk_, format, VK_FORMAT_FEATURE_BLIT_SRC_BIT | VK_FORMAT_FEATURE_BLIT_DST_BIT);
    if (filters && (blits || filter != Filter::mipmap)) return;
    note_mistake(codes::scene_unsupported, image.line,
                 fmt::format("this device cannot {} {}: give '{}' another format, or filter = \"{}\"",
                             filters ? "make mipmaps of" : "filter", format.name, image.name,
                             filters ? "linear" : "nearest"));
  }

  std::optional<Descriptor> stand_in(const PassSlot& slot, std::uint32_t element) {
    const Binding& binding = slot.binding;
    const std::string label =
        binding.name.empty() ? fmt::format("{}.{}", binding.set, binding.binding) : binding.name;
    std::string name = fmt::format("{}/{}", label, element);
    if (slot.is_buffer()) return Descriptor{name};

    const bool is_precise = &slot == picture_ && scene_.precise && binding.image->format.empty();
    const std::string format = is_precise ? "rgba32f" : stand_in_format(binding);
    if (const std::string cause = why_device_cannot(vk_, binding, format); !cause.empty()) {
      planning_.refuse(binding, codes::scene_unsupported, cause);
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
    for (PassSlot& slot : plan_.slots) {
      if (!slot.is_image() || slot.binding.writable) continue;
      for (Descriptor& descriptor : slot.descriptors)
        descriptor.sees_old = std::ranges::count(plan_.written_images, descriptor.resource) != 0;
    }
  }

  Planning& planning_;
  const gpu::Vulkan& vk_ = planning_.vk;
  const Description& scene_ = planning_.scene;
  const PassSpec& pass_ = planning_.pass;
  Plan& plan_ = planning_.plan;
  const PassSlot* picture_ = nullptr;
};

}  // namespace

std::vector<std::string> names_for(const Binding& binding, std::uint32_t element) {
  std::vector<std::string> names{fmt::format("{}[{}]", binding.name, element), binding.name};
  if (!binding.members.empty()) names.push_back(binding.members.back().name);
  return names;
}

std::optional<Link> find_link(const Planning& planning, const Binding& binding, std::uint32_t element) {
  const Description& scene = planning.scene;
  const std::vector<std::string> names = names_for(binding, element);
  for (const std::string& name : names) {
    if (const Link* link = find_named(planning.pass.links, name)) return *link;
  }
  if (scene.lone) return std::nullopt;
  for (const std::string& name : names) {
    if (binding.type == DescriptorType::storage_buffer ? has_named(scene.buffers, name)
                                                       : has_named(scene.images, name))
      return Link{name, {name, planning.pass.line}};
  }
  return std::nullopt;
}

void assign_resources(Planning& planning) { ResourceAssigner(planning).run(); }

}  // namespace kiln::scene
