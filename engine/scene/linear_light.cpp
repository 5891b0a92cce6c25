#include "engine/scene/linear_light.hpp"

#include <algorithm>

namespace kiln::scene {
namespace {

bool any_pass_encodes(std::span<const Pass> passes) {
  return std::ranges::any_of(passes, [](const Pass& pass) { return pass.plan && pass.plan->encodes_srgb; });
}

}  // namespace

bool holds_linear_light(const Format& format) {
  return format.name.ends_with('f') || format.name.ends_with("srgb");
}

bool works_in_linear_light(std::span<const Pass> passes, const Pass& pass) {
  return any_pass_encodes(passes.subspan(static_cast<std::size_t>(&pass - passes.data())));
}

bool holds_linear_light(std::span<const Pass> passes, std::string_view name, const ImageRequest& image) {
  if (!holds_linear_light(*image.format)) return false;
  if (image.texture || image.format->name.ends_with("srgb")) return true;
  if (name.ends_with(previous_suffix)) name.remove_suffix(previous_suffix.size());
  const auto last_writer = std::find_if(passes.rbegin(), passes.rend(), [&](const Pass& pass) {
    return pass.plan && std::ranges::count(pass.plan->written_images, name) != 0;
  });
  return name != picture_name && any_pass_encodes({last_writer.base(), passes.end()});
}

}  // namespace kiln::scene
