#include "engine/scene/renderer.hpp"

#include <kiln/utf8_path.hpp>

namespace kiln::scene {
namespace {

constexpr VkClearColorValue no_picture_colour{{16.0F / 255, 16.0F / 255, 20.0F / 255, 1}};

/// Changes with the pass's shaders and with its tweaked parameters.
std::uint64_t revision_with_tweaks(const Pass& pass) {
  std::uint64_t hash = pass.revision;
  if (pass.spec->schedule != Schedule::on_reload) return hash;
  for (const auto& [name, value] : pass.pipeline->tweaks().values()) {
    hash = hash * 31 + std::hash<std::string>()(name);
    for (const double component : value) hash = hash * 31 + std::hash<double>()(component);
  }
  return hash;
}

/// Whether the pass's `run` key asks for it in this frame.
bool is_due(const Pass& pass, Resources& resources) {
  if (pass.spec->schedule == Schedule::always || pass.last_run < 0) return true;
  if (pass.spec->schedule == Schedule::on_reload && revision_with_tweaks(pass) != pass.last_run_revision)
    return true;
  const auto is_new_image = [&](const std::string& name) {
    return resources.image(name).last_reset() > pass.last_run;
  };
  const auto is_new_buffer = [&](const std::string& name) {
    return resources.buffer(name).last_reset > pass.last_run;
  };
  return std::ranges::any_of(pass.plan->written_images, is_new_image) ||
         std::ranges::any_of(pass.plan->written_buffers, is_new_buffer);
}

/// The first image that the pass writes, if it can stand for the picture.
std::string image_to_show(const Pass& pass, Resources& resources) {
  for (const std::string& name : pass.plan->written_images) {
    const SceneImage& image = resources.image(name);
    const Format& format = *image.shape().format;
    if (image.shape().view == VK_IMAGE_VIEW_TYPE_2D && image.can_blit() && !format.is_depth() &&
        format.texel() == BaseType::floating)
      return name;
  }
  return {};
}

}  // namespace

bool Renderer::resize(VkExtent2D size) {
  const VkExtent2D before = std::exchange(size_, size);
  const bool resized = before.width != size.width || before.height != size.height;
  stale_ |= resized;
  return resized;
}

bool Renderer::reserve(SceneVersion& version) {
  Result<Reservation> reservation = resources_.reserve(vk_, *version.loaded, version.passes, size_);
  version.resource_errors = reservation ? Diagnostics{} : reservation.error();
  if (reservation) reserved_ = std::move(*reservation);
  return reservation.has_value();
}

Result<void> Renderer::record(const gpu::Frame& frame, const FrameInput& input, SceneVersion& version) {
  retired_.release(frame.completed);
  descriptors_.begin_frame(frame);
  wants_restart_ |= input.restarts;
  if (!version.loaded || !version.is_settled()) return {};
  const Recording recording{vk_, frame.cmd, frame.number, retired_};
  if (std::exchange(wants_restart_, false)) restart(recording, version);
  set_up_frame(recording, input, version);
  if (input.only_prepares) return {};
  if (input.timed) KILN_CHECK(timer_.start(recording, frame.completed, version.passes.size()));
  return version.resource_errors.empty() ? record_passes(recording, version) : Result<void>();
}

/// The camera and the parameters are the user's, and stay.
void Renderer::restart(const Recording& recording, SceneVersion& version) {
  rewind_.forget(recording);
  resources_.reset(recording);
  stale_ = true;
  for (Pass& pass : version.passes) pass.last_run = -1;
  frames_drawn_ = 0;
  const Camera camera = builtins_.camera();
  builtins_ = {};
  builtins_.camera() = camera;
}

void Renderer::set_up_frame(const Recording& recording, const FrameInput& input, SceneVersion& version) {
  const bool again = input.replay >= Replay::exactly && !rewind_.is_empty();
  const bool stale = std::exchange(stale_, false);
  if (again) rewind_.restore(recording, resources_, version.passes, frames_drawn_);
  if (stale || input.replay == Replay::none) rewind_.forget(recording);
  if (stale) fit_resources(recording, version);
  if (version.resource_errors.empty() && input.replay != Replay::none && (!again || stale))
    prepare_replay(recording, version);
  if (version.resource_errors.empty() && (!again || stale || input.replay != Replay::exactly))
    builtins_.advance(input, *version.loaded, frames_drawn_);
}

void Renderer::fit_resources(const Recording& recording, SceneVersion& version) {
  recording.retire(std::exchange(in_use_, version.loaded));
  if (reserved_ || reserve(version)) {
    const Result<void> committed = resources_.commit(recording, *std::exchange(reserved_, std::nullopt));
    if (!committed) version.resource_errors = committed.error();
  }
  reruns_.keep_only(recording, version.passes);
}

/// Without memory for the copies the picture stands still, and the next frame tries again.
void Renderer::prepare_replay(const Recording& recording, SceneVersion& version) {
  const Result<void> kept = rewind_.keep(recording, resources_, version.passes, frames_drawn_);
  if (kept) return;
  rewind_.forget(recording);
  const Diagnostic& cause = kept.error().front();
  version.resource_errors = {
      {.code = cause.code,
       .message = "pausing and probing need a copy of the scene's images and buffers: " + cause.message,
       .file = to_utf8(version.loaded->description.file)}};
  stale_ = true;
}

Result<void> Renderer::record_passes(const Recording& recording, SceneVersion& version) {
  for (const ImageSpec& image : version.loaded->description.images) {
    if (!image.history_of.empty())
      resources_.image(image.name).copy_from(recording, resources_.image(image.history_of));
    if (!image.is_keyboard) continue;
    KILN_TRY(const VkDescriptorBufferInfo keys, descriptors_.upload(std::as_bytes(builtins_.keyboard())));
    resources_.image(image.name).upload(recording, keys);
  }
  const FrameContext context{recording, *version.loaded, resources_, descriptors_, builtins_};
  painted_.clear();
  for (Pass& pass : version.passes) {
    if (!pass.plan || !pass.errors.empty()) continue;
    // Later passes would change a painted value. They can wait, if the frame will be rewound.
    if (painted_.empty()) {
      if (Result<void> recorded = record_if_due(context, version.passes, pass); !recorded)
        pass.errors = std::move(recorded.error());
      if (pass.pipeline->paints_value() && !rewind_.is_empty()) painted_ = image_to_show(pass, resources_);
    }
    timer_.end_pass(recording, pass.spec->name);
  }
  if (std::ranges::none_of(version.passes,
                           [](const Pass& pass) { return pass.pipeline->watch().has_value(); })) {
    reruns_.free_scratch(recording);
    resources_.fragment_ids().forget(recording);
  }
  // Shaders set themselves up in frame 0, so it lasts until all of them have seen it.
  if (frames_drawn_ > 0 || version.is_complete()) ++frames_drawn_;
  return {};
}

Result<void> Renderer::record_if_due(const FrameContext& context, std::span<const Pass> passes, Pass& pass) {
  if (!is_due(pass, resources_)) {
    // A watched pass has to run all the same. What it paints may stay on show if the frame will be rewound.
    const std::optional<Watch::Kind> watch = pass.pipeline->watch();
    if (!watch) return {};
    const bool paints = watch == Watch::Kind::nans || pass.pipeline->paints_value();
    return reruns_.rerun(context, passes, pass, paints && !rewind_.is_empty());
  }
  if (for_probing_ && pass.spec->schedule != Schedule::always) reruns_.keep_start(context, passes, pass);
  KILN_CHECK(record_pass(context, pass));
  pass.last_run = context.recording.frame;
  pass.last_run_revision = revision_with_tweaks(pass);
  return {};
}

bool Renderer::reads_camera(std::span<const Pass> passes) const {
  return std::ranges::any_of(passes, [&](const Pass& pass) {
    return pass.plan && std::ranges::any_of(pass.plan->value_blocks(), [&](const ValueBlock& block) {
             return builtins_.reads_camera(block.members, pass.plan->dialect);
           });
  });
}

SceneImage* Renderer::shown_image() {
  if (resources_.images().contains(painted_)) return &resources_.image(painted_);
  SceneImage* picture = resources_.picture();
  return picture != nullptr && picture->shape().size == Size{size_.width, size_.height, 1} ? picture
                                                                                           : nullptr;
}

void Renderer::blit_picture(VkCommandBuffer cmd, VkImage destination) {
  if (SceneImage* picture = shown_image()) return picture->stretch_to(vk_, cmd, destination, size_);
  const VkImageSubresourceRange all{VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
  vk_.CmdClearColorImage(cmd, destination, gpu::transfer_write.layout, &no_picture_colour, 1, &all);
}

}  // namespace kiln::scene
