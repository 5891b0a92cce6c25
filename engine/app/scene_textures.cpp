#include "engine/app/scene_textures.hpp"

#include <algorithm>
#include <cmath>

#include <kiln/detail/srgb.hpp>

#include "engine/media/picture_formats.hpp"
#include "engine/scene/linear_light.hpp"
#include "engine/ui/inspector/icons.hpp"
#include "engine/ui/inspector/panels.hpp"
#include "engine/ui/inspector/widgets.hpp"
#include "shadergen/platform/paths.hpp"

namespace kiln::app {
namespace {

InspectorHost::Sampler shown_sampler(const scene::Scene& scene, const scene::SamplerState& state) {
  return {.name = state.name,
          .source = state.source,
          .picture = state.chosen ? platform::joined(scene.folder(), state.chosen->file) : "",
          .is_srgb = state.is_srgb,
          .is_used = state.is_used,
          .has_failed = state.has_failed};
}

scene::SamplerState sampler_named(const scene::Scene& scene, const scene::Pass& pass,
                                  const std::string& name) {
  const std::vector<scene::SamplerState> states = scene.samplers(pass);
  const scene::SamplerState* state = project::find_named(states, name);
  return state != nullptr ? *state : scene::SamplerState{.name = name, .is_used = false};
}

std::vector<const scene::Pass*> passes_that_read(const scene::Scene& scene,
                                                 const std::filesystem::path& shader) {
  const auto spelling = [](const std::filesystem::path& file) {
    return platform::normal_path(platform::absolute_path(file));
  };
  std::vector<const scene::Pass*> passes;
  for (const scene::Pass& pass : scene.passes()) {
    if (std::ranges::count(pass.pipeline->status().files, spelling(shader), spelling) != 0)
      passes.push_back(&pass);
  }
  return passes;
}

Result<void> choose_in_each(scene::Scene& scene, const std::filesystem::path& shader,
                            const std::string& sampler, const std::filesystem::path& picture,
                            std::optional<bool> srgb) {
  for (const scene::Pass* pass : passes_that_read(scene, shader))
    KILN_CHECK(scene.choose_texture({pass->spec->name, sampler}, picture, srgb));
  return {};
}

}  // namespace

Picture thumbnail_of(const scene::Asset& texture) {
  constexpr std::uint32_t side = 128;
  const scene::Format& format = scene::format_named(texture.format);
  const auto [width, height, depth] = texture.size;
  const std::size_t square = std::min(width, height);
  const auto source_of = [&](std::uint32_t at, std::uint32_t length) {
    return (length - square) / 2 + (2 * at + 1) * square / (std::size_t{2} * side);
  };
  media::Texels samples{texture.format, {side, side, 1}};
  for (std::uint32_t at = 0; at < side * side; ++at) {
    const std::size_t texel = source_of(at / side, height) * width + source_of(at % side, width);
    for (const std::byte byte : texture.data.bytes.subspan(texel * format.texel_bytes, format.texel_bytes))
      samples.bytes.push_back(static_cast<std::uint8_t>(byte));
  }
  const std::vector<float> values = media::rgba_floats(samples);
  const bool encodes = scene::holds_linear_light(format);
  Picture picture{side, side, std::vector<std::uint8_t>(values.size(), 255)};
  for (std::size_t at = 0; at < values.size(); ++at) {
    // A NaN becomes black.
    const double value = values[at] > 0 ? std::min(values[at], 1.0F) : 0;
    if (at % 4 != 3)
      picture.pixels[at] =
          static_cast<std::uint8_t>(std::lround(255 * (encodes ? detail::encode_srgb(value) : value)));
  }
  return picture;
}

InspectorHost::Textures SceneTextures::describe(const gpu::Frame& frame) {
  frame_ = frame;
  const auto samplers = [this](Pipeline pipeline) {
    std::vector<InspectorHost::Sampler> shown;
    if (const scene::Pass* pass = scene::pass_of(scene_.passes(), pipeline)) {
      for (const scene::SamplerState& state : scene_.samplers(*pass))
        shown.push_back(shown_sampler(scene_, state));
    }
    return shown;
  };
  const auto choose = [this](Pipeline pipeline, const std::string& sampler,
                             const std::filesystem::path& picture, std::optional<bool> srgb) {
    const scene::Pass* pass = scene::pass_of(scene_.passes(), pipeline);
    return pass != nullptr ? scene_.choose_texture({pass->spec->name, sampler}, picture, srgb)
                           : Result<void>();
  };
  return {samplers, choose, std::bind_front(&SceneTextures::thumbnail, this), scene_.folder()};
}

ImTextureID SceneTextures::thumbnail(Pipeline pipeline, const std::string& sampler) {
  const scene::Pass* pass = scene::pass_of(scene_.passes(), pipeline);
  if (pass == nullptr) return {};
  const scene::Resources::Images& images = scene_.resources().images();
  const auto image = images.find(sampler_named(scene_, *pass, sampler).image);
  if (image == images.end() || !image->second.shape().texture) return {};
  const std::shared_ptr<const scene::Asset>& texture = image->second.shape().texture;
  Thumbnail& kept = thumbnails_[image->first];
  if (kept.source.lock() != texture) {
    if (!ui_.upload(frame_, thumbnail_of(*texture), kept.image)) return {};
    kept.source = texture;
  }
  return texture_id(*kept.image.view);
}

void draw_texture_field(Session& session, const std::filesystem::path& shader, const std::string& sampler) {
  scene::Scene& scene = session.scene();
  const std::vector<const scene::Pass*> passes = passes_that_read(scene, shader);
  if (passes.empty()) return ImGui::TextDisabled("No pass draws with it.");
  const InspectorHost::Sampler shown = shown_sampler(scene, sampler_named(scene, *passes.front(), sampler));
  const inspector::TextureField::Choose choose =
      std::bind_front(choose_in_each, std::ref(scene), shader, sampler);
  inspector::TextureField& field = inspector::memory_of(session.runtime()).texture_field;
  const bool is_chosen = !shown.picture.empty();
  ImGui::PushID(sampler.c_str());
  ImGui::SetNextItemWidth(ImGui::CalcItemWidth() - (is_chosen ? inspector::icon_button_width() : 0));
  field.draw(shown, {}, scene.folder(), choose);
  if (is_chosen) {
    ImGui::SameLine(0, 0);
    if (inspector::reset_button()) field.offer(shown, {}, choose);
  }
  ImGui::PopID();
}

Result<void> choose_texture(Session& session, const std::filesystem::path& shader, const std::string& sampler,
                            const std::filesystem::path& picture) {
  scene::Scene& scene = session.scene();
  const std::vector<const scene::Pass*> passes = passes_that_read(scene, shader);
  const bool replaces_colours = !passes.empty() && sampler_named(scene, *passes.front(), sampler).is_srgb;
  return choose_in_each(scene, shader, sampler, picture,
                        replaces_colours ? std::optional(true) : std::nullopt);
}

void copy_texture(Session& session, const std::filesystem::path& shader, const std::string& from,
                  const std::string& to) {
  project::ChosenTextures textures = session.scene().textures();
  for (const scene::Pass* pass : passes_that_read(session.scene(), shader)) {
    if (const auto chosen = textures.find({pass->spec->name, from}); chosen != textures.end())
      textures.try_emplace({pass->spec->name, to}, chosen->second);
  }
  session.scene().choose_textures(std::move(textures));
}

bool works_in_linear_light(Session& session, const std::filesystem::path& shader) {
  const std::vector<const scene::Pass*> passes = passes_that_read(session.scene(), shader);
  return !passes.empty() && scene::works_in_linear_light(session.scene().passes(), *passes.front());
}

}  // namespace kiln::app
